# Sources that the build derives from others.

# Compiles each *.simd.c again for AVX2 and for AVX-512; see support/kernel.h.
function(charade_add_kernels target)
  list(FILTER ARGN INCLUDE REGEX "\\.simd\\.c$")
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    return()
  endif()
  target_compile_definitions(charade_settings INTERFACE CHARADE_X86_KERNELS)
  set(AVX2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  set(AVX512_flags ${AVX2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vpopcntdq
                   -mavx512vbmi -mavx512vbmi2 -mavx512vnni -mavx512bitalg)
  foreach(kernel AVX2 AVX512)
    add_library(charade_${kernel} OBJECT ${ARGN})
    target_link_libraries(charade_${kernel} PRIVATE charade_settings)
    target_compile_definitions(charade_${kernel} PRIVATE KERNEL_IS_${kernel})
    target_compile_options(charade_${kernel} PRIVATE ${${kernel}_flags})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:charade_${kernel}>)
  endforeach()
endfunction()

# Turns the text file backends/html/report.css into `const char backends_html_report_css[]`.
function(charade_embed target)
  foreach(asset ${ARGN})
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${asset})
    string(MAKE_C_IDENTIFIER ${name} name)
    file(READ ${asset} bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    file(CONFIGURE OUTPUT ${generated}/${name}.c CONTENT "const char ${name}[] = {${bytes}0};\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset})
    target_sources(${target} PRIVATE ${generated}/${name}.c)
  endforeach()
endfunction()
