# charade_add_classifier(<target> SOURCE <file> [GOAL <attribute>] [NAME <name>]
#                        [OPTIONS <flag>...] [DEPENDS <file>...])
#
# Learns <name>.c and <name>.h from a table or a description, and again whenever the data changes.
# They become a static library <target>, or are added to <target> if it exists. <name>, which starts
# every generated symbol, is the target's unless given.
function(charade_add_classifier target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE;GOAL;NAME" "OPTIONS;DEPENDS")
  if(NOT DEFINED arg_SOURCE OR DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: charade_add_classifier(<target> SOURCE <file> [GOAL <attribute>] "
                        "[NAME <name>] [OPTIONS <flag>...] [DEPENDS <file>...])")
  endif()
  if(NOT DEFINED arg_NAME)
    set(arg_NAME "${target}")
  endif()
  if(DEFINED arg_GOAL)
    list(APPEND arg_OPTIONS "--goal=${arg_GOAL}")
  endif()
  get_filename_component(source "${arg_SOURCE}" ABSOLUTE)
  charade_find_tables("${source}" tables)

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.generated")
  set(outputs "${folder}/${arg_NAME}.c" "${folder}/${arg_NAME}.h")
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND Charade::charade learn "${source}" ${arg_OPTIONS} -o "${folder}/${arg_NAME}.c"
    DEPENDS Charade::charade "${source}" ${tables} ${arg_DEPENDS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Learning ${arg_NAME} from ${arg_SOURCE}"
    VERBATIM)
  if(NOT TARGET ${target})
    add_library(${target} STATIC)
  endif()
  target_sources(${target} PRIVATE ${outputs})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
endfunction()

# The tables that a description names in its `examples` statements.
function(charade_find_tables description result)
  set(tables "")
  if(description MATCHES "\\.charade$" AND EXISTS "${description}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${description}")
    get_filename_component(folder "${description}" DIRECTORY)
    file(STRINGS "${description}" lines ENCODING UTF-8 REGEX "^[ \t]*examples[ \t]")
    foreach(line IN LISTS lines)
      if(line MATCHES "examples[ \t]+(\"[^\"]+\"|[^ \t#]+)")
        string(REPLACE "\"" "" name "${CMAKE_MATCH_1}")
        get_filename_component(table "${name}" ABSOLUTE BASE_DIR "${folder}")
        list(APPEND tables "${table}")
      endif()
    endforeach()
  endif()
  set(${result} "${tables}" PARENT_SCOPE)
endfunction()
