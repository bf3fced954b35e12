ica_add_tests(${CMAKE_CURRENT_SOURCE_DIR})

# Its millions of rows take the paths that the other tests here take under the sanitizers.
set_tests_properties(stream.memory PROPERTIES LABELS unsanitized)
