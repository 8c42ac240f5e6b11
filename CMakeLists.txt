cmake_minimum_required(VERSION 3.18)
project(Charade VERSION 0.2.0 LANGUAGES C DESCRIPTION "A rule compiler")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(CHARADE_TESTS "Build the tests" ${top_level})
option(CHARADE_WERROR "Treat warnings as errors" OFF)
set(CHARADE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")
if(top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(BISON 3.6 REQUIRED)
find_package(FLEX REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CharadeLibraries REQUIRED IMPORTED_TARGET jansson libutf8proc zlib)
find_library(CSV_LIBRARY csv REQUIRED)

include(cmake/Sources.cmake)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated}/grammar)
bison_target(Parser grammar/parser.y ${generated}/grammar/parser.c COMPILE_FLAGS -Wall
             DEFINES_FILE ${generated}/grammar/parser.h)
flex_target(Scanner grammar/scanner.l ${generated}/grammar/scanner.c)
add_flex_bison_dependency(Scanner Parser)
# Flex's own skeleton mixes int and size_t.
set_source_files_properties(${FLEX_Scanner_OUTPUTS} PROPERTIES COMPILE_OPTIONS -Wno-sign-conversion)

add_library(charade_settings INTERFACE)
target_include_directories(charade_settings INTERFACE ${PROJECT_SOURCE_DIR}
                           ${PROJECT_SOURCE_DIR}/include)
target_include_directories(charade_settings SYSTEM INTERFACE ${generated})
target_compile_definitions(charade_settings INTERFACE _XOPEN_SOURCE=700
                           CHARADE_VERSION="${PROJECT_VERSION}")
# Fused multiply-add would make results depend on the processor.
target_compile_options(charade_settings INTERFACE -Wall -Wextra -Wconversion -Wshadow
                       -ffp-contract=off -fno-math-errno $<$<BOOL:${CHARADE_WERROR}>:-Werror>)
target_link_libraries(charade_settings INTERFACE OpenMP::OpenMP_C PkgConfig::CharadeLibraries
                      LibXml2::LibXml2 ${CSV_LIBRARY} m)
if(CHARADE_TESTS)
  # A build that is tested keeps its assertions, whatever its type.
  target_compile_options(charade_settings INTERFACE -UNDEBUG)
endif()
if(CHARADE_SANITIZE)
  target_compile_options(charade_settings INTERFACE -fsanitize=${CHARADE_SANITIZE}
                         -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(charade_settings INTERFACE -fsanitize=${CHARADE_SANITIZE})
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS support/*.c runtime/*.c grammar/*.c compiler/*.c
     backends/*.c)
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS compiler/cli/*.c)
file(GLOB_RECURSE assets CONFIGURE_DEPENDS backends/*.in backends/*.css backends/*.js)
list(REMOVE_ITEM sources ${program_sources})

add_library(charade_core STATIC ${sources} ${BISON_Parser_OUTPUTS} ${FLEX_Scanner_OUTPUTS})
target_link_libraries(charade_core PUBLIC charade_settings)
charade_add_kernels(charade_core ${sources})
charade_embed(charade_core ${assets})

add_executable(charade ${program_sources})
target_link_libraries(charade PRIVATE charade_core)

include(cmake/Install.cmake)

if(CHARADE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
