# The command's parts are tested here, in C, so that the sanitizers see them. The Python tests in
# these folders drive the whole program.

if(NOT TARGET ica_command)
  return()
endif()

add_library(helpers_cli STATIC reading/read_as_text.c)
target_link_libraries(helpers_cli PUBLIC ica_command_parts ica_test_support)

file(GLOB programs CONFIGURE_DEPENDS */test_*.c)
foreach(source IN LISTS programs)
  string(REGEX REPLACE "^.*/test_([^/]*)\\.c$" "\\1" name ${source})
  add_executable(test_cli_${name} ${source})
  target_link_libraries(test_cli_${name} PRIVATE helpers_cli)
  set_target_properties(test_cli_${name} PROPERTIES LINKER_LANGUAGE C)
  add_test(NAME cli.${name} COMMAND test_cli_${name})
  # GLib's own allocator locks in a way that the sanitizers cannot see.
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT G_SLICE=always-malloc)
endforeach()
add_dependencies(threaded_tests test_cli_threads)

# Compiled in every build, so that it cannot fall behind.
add_library(fuzz_table_entry OBJECT reading/fuzz_table.c)
target_link_libraries(fuzz_table_entry PUBLIC helpers_cli)

if(ICA_FUZZ)
  add_executable(fuzz_table)
  target_link_libraries(fuzz_table PRIVATE fuzz_table_entry)
  target_link_options(fuzz_table PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_table PROPERTIES
    LINKER_LANGUAGE C ICA_SEEDS ${CMAKE_CURRENT_SOURCE_DIR}/reading/seeds)
endif()
