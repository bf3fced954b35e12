# The command's parts are tested here, in C, so that the sanitizers see them. The Python tests in
# this folder drive the whole program.

if(NOT TARGET ica_command)
  return()
endif()

ica_add_tests(${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(helpers_cli PUBLIC ica_command_parts ica_static)
set_target_properties(test_cli_metadata test_cli_tables test_cli_threads
  PROPERTIES LINKER_LANGUAGE C)

# GLib's own allocator locks in a way that the sanitizers cannot see.
set_tests_properties(cli.metadata cli.tables cli.threads PROPERTIES ENVIRONMENT G_SLICE=always-malloc)

# Compiled in every build, so that it cannot fall behind.
add_library(fuzz_table_entry OBJECT fuzz_table.c)
target_link_libraries(fuzz_table_entry PUBLIC helpers_cli)

if(ICA_FUZZ)
  add_executable(fuzz_table)
  target_link_libraries(fuzz_table PRIVATE fuzz_table_entry)
  target_link_options(fuzz_table PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_table PROPERTIES
    LINKER_LANGUAGE C ICA_SEEDS ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
endif()
