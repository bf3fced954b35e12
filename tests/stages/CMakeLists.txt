ica_add_tests(${CMAKE_CURRENT_SOURCE_DIR})

find_path(ICA_SPEECH_DIR hts1a.raw PATH_SUFFIXES share/codec2/raw)
target_compile_definitions(test_stages_speech PRIVATE SPEECH_DIR="${ICA_SPEECH_DIR}")
