# What the tests of the library and of faults run.
add_executable(library_client client.c)
target_link_libraries(library_client PRIVATE Charade::library charade_settings)

# Not sanitized itself: the sanitizers allocate through it while they start.
add_library(failing_malloc MODULE failing_malloc.c)
target_compile_definitions(failing_malloc PRIVATE _GNU_SOURCE)
target_link_libraries(failing_malloc PRIVATE ${CMAKE_DL_LIBS})
