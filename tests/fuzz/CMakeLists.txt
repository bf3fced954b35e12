if(NOT ICA_FUZZ)
  return()
endif()

add_executable(fuzz_model fuzz_model.c ../model/untrusted.c)
target_link_libraries(fuzz_model PRIVATE ica_test_support)
target_link_options(fuzz_model PRIVATE -fsanitize=fuzzer)

set(seeds ${CMAKE_CURRENT_BINARY_DIR}/model_seeds)
add_executable(write_seeds write_seeds.c)
target_link_libraries(write_seeds PRIVATE ica_test_support)
add_custom_command(TARGET fuzz_model POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E make_directory ${seeds} COMMAND write_seeds ${seeds})
set_target_properties(fuzz_model PROPERTIES ICA_SEEDS ${seeds})

set(ICA_FUZZ_SECONDS 600 CACHE STRING "How long run_fuzz_model and run_fuzz_table last")
foreach(fuzzer fuzz_model fuzz_table)
  if(TARGET ${fuzzer})
    add_custom_target(run_${fuzzer} USES_TERMINAL
      COMMAND ${CMAKE_COMMAND} -E make_directory ${fuzzer}_corpus
      COMMAND ${fuzzer} -max_total_time=${ICA_FUZZ_SECONDS} -timeout=20 -print_final_stats=1
        ${fuzzer}_corpus $<TARGET_PROPERTY:${fuzzer},ICA_SEEDS>)
  endif()
endforeach()
