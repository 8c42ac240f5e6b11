# The extension module, with the library linked into it. pip runs this; see pyproject.toml.
cmake_minimum_required(VERSION 3.18)
project(CharadePython LANGUAGES C)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
add_subdirectory(.. charade EXCLUDE_FROM_ALL)

add_library(_core MODULE core/call.c core/frame.c core/module.c)
target_link_libraries(_core PRIVATE charade_core Python::Module)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_core PROPERTIES PREFIX "" SUFFIX .abi3.so C_VISIBILITY_PRESET hidden)
install(TARGETS _core DESTINATION charade)
