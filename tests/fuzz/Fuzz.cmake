# Each NAME_fuzz.c is a libFuzzer target, which tests/fuzz/run builds with clang. In other builds
# it is linked with replay.c instead, and ctest runs it on mutations of seeds/NAME.
option(CHARADE_LIBFUZZER "Link the fuzz targets with libFuzzer" OFF)
if(CHARADE_LIBFUZZER)
  target_compile_options(charade_settings INTERFACE -fsanitize=fuzzer-no-link)
endif()

add_library(fuzz_support OBJECT ${CMAKE_CURRENT_LIST_DIR}/fuzz.c
            $<$<NOT:$<BOOL:${CHARADE_LIBFUZZER}>>:${CMAKE_CURRENT_LIST_DIR}/replay.c>)
target_link_libraries(fuzz_support PUBLIC charade_core)

foreach(name language table arff ruleml)
  add_executable(${name}_fuzz ${CMAKE_CURRENT_LIST_DIR}/${name}_fuzz.c)
  target_link_libraries(${name}_fuzz PRIVATE fuzz_support)
  if(CHARADE_LIBFUZZER)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
  else()
    file(GLOB seeds CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/seeds/${name}/*)
    add_test(NAME fuzz/${name} COMMAND ${name}_fuzz ${seeds})
  endif()
endforeach()
