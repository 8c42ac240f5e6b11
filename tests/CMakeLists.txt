# Each unit/*_test.c is a cmocka program, and each cli/*_test.py a unittest module.
pkg_check_modules(Cmocka REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB helpers CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${helpers})
target_link_libraries(test_support PUBLIC charade_core PkgConfig::Cmocka)

add_executable(random_system tools/random_system.c)
target_link_libraries(random_system PRIVATE test_support)

set(environment CHARADE=$<TARGET_FILE:charade> CHARADE_BUILD=${PROJECT_BINARY_DIR}
                CHARADE_SANITIZE=${CHARADE_SANITIZE} PYTHONDONTWRITEBYTECODE=1
                PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support)

file(GLOB tests CONFIGURE_DEPENDS unit/*_test.c cli/*_test.py)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  if(source MATCHES "\\.c$")
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    set(test unit/${name})
    add_test(NAME ${test} COMMAND ${name})
  else()
    set(test cli/${name})
    add_test(NAME ${test} COMMAND Python3::Interpreter -m unittest -v ${source})
  endif()
  set_tests_properties(${test} PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                       ENVIRONMENT "${environment}" TIMEOUT 300)
endforeach()

add_subdirectory(library)
include(fuzz/Fuzz.cmake)
include(bench/Bench.cmake)
