if(CMAKE_CROSSCOMPILING)
  return()
endif()

# The reference pages' tables come from the library's own.
add_executable(print_table print_table.c)
target_link_libraries(print_table PRIVATE ica::ica ica_warnings)
set(tables bash ${CMAKE_CURRENT_SOURCE_DIR}/tables.sh $<TARGET_FILE:print_table>
  ${PROJECT_SOURCE_DIR}/docs)
add_test(NAME docs.tables_are_current COMMAND ${tables} check)
add_custom_target(refresh_tables COMMAND ${tables} refresh DEPENDS print_table VERBATIM)

# The README's first block of C is a whole program.
set(readme ${PROJECT_SOURCE_DIR}/README.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${readme})
file(READ ${readme} text)
if(NOT text MATCHES "\n```c\n([^`]*)```")
  message(FATAL_ERROR "README.md has no block of C to test")
endif()
set(program "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT readme.c CONTENT "@program@" @ONLY)
add_executable(readme ${CMAKE_CURRENT_BINARY_DIR}/readme.c)
target_link_libraries(readme PRIVATE ica::ica ica_warnings m)
add_test(NAME docs.readme COMMAND readme)
