# find_package(Charade) gives Charade::charade, Charade::library and charade_add_classifier.
include("${CMAKE_CURRENT_LIST_DIR}/CharadeProgram.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CharadeClassifier.cmake")

# Firmware needs only the program, on the build machine; its own platform has no shared libraries.
get_property(charade_can_link GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(charade_can_link)
  include("${CMAKE_CURRENT_LIST_DIR}/CharadeLibrary.cmake")
endif()
unset(charade_can_link)
