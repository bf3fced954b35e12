ica_add_tests(${CMAKE_CURRENT_SOURCE_DIR})
foreach(group projection clustering rotation)
  ica_add_tests(${CMAKE_CURRENT_SOURCE_DIR}/${group})
endforeach()

find_path(ICA_SPEECH_DIR hts1a.raw PATH_SUFFIXES share/codec2/raw)
target_compile_definitions(test_rotation_speech PRIVATE SPEECH_DIR="${ICA_SPEECH_DIR}")

# Its 130 sources take the paths that stream.agreement takes under the sanitizers.
set_tests_properties(rotation.annealing PROPERTIES LABELS unsanitized)
