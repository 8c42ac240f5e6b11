# The product: the shared library, the manual and completion, install rules and the Debian package.
# A project that takes Charade in with FetchContent gets the same targets, and installs nothing.
option(CHARADE_INSTALL "Add install rules" ${top_level})

# Everything else is compiled hidden, so only what include/charade.h declares is exported.
file(GLOB library_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/compiler/library/*.c)
add_library(charade_library SHARED ${library_sources})
target_link_libraries(charade_library PRIVATE charade_core)
target_link_options(charade_library PRIVATE LINKER:--exclude-libs,ALL)
target_include_directories(charade_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(charade_library PROPERTIES OUTPUT_NAME charade EXPORT_NAME library
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
add_library(Charade::library ALIAS charade_library)
add_executable(Charade::charade ALIAS charade)
include(${CMAKE_CURRENT_LIST_DIR}/CharadeClassifier.cmake)

if(NOT CHARADE_INSTALL)
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Charade)

install(TARGETS charade EXPORT CharadeProgram)
install(TARGETS charade_library EXPORT CharadeLibrary INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/charade.h TYPE INCLUDE)
install(DIRECTORY docs samples DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/charade
        PATTERN __pycache__ EXCLUDE)

add_executable(charade_manual cmake/manual.c compiler/cli/commands.c)
target_link_libraries(charade_manual PRIVATE charade_core)
add_custom_command(OUTPUT charade.1 charade.bash COMMAND charade_manual charade.1 charade.bash
                   DEPENDS charade_manual)
add_custom_target(charade_manuals ALL DEPENDS charade.1 charade.bash)
install(FILES ${PROJECT_BINARY_DIR}/charade.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/charade.bash RENAME charade
        DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions)

# Paths are relative to the installed files, so the tree can be moved or unpacked anywhere.
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/charade.pc.in charade.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/charade.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
# The program serves a cross-build of any word size.
write_basic_package_version_file(CharadeConfigVersion.cmake COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)
install(EXPORT CharadeProgram NAMESPACE Charade:: DESTINATION ${package_folder})
install(EXPORT CharadeLibrary NAMESPACE Charade:: DESTINATION ${package_folder})
install(FILES cmake/CharadeConfig.cmake cmake/CharadeClassifier.cmake
        ${PROJECT_BINARY_DIR}/CharadeConfigVersion.cmake DESTINATION ${package_folder})

if(top_level)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME charade)
  set(CPACK_PACKAGE_CONTACT "The Charade project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Learns a rule system from examples, and compiles it to C, CLIPS, RuleML,
DMN or SQL. Includes the library libcharade and its header.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, clips, gcc | c-compiler, sqlite3")
  include(CPack)
endif()
