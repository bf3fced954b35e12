# Each example checks its own results and exits with a failure if they are off, so each is a test.

# People copy these into programs of their own.
set(CMAKE_C_STANDARD 99)
add_compile_options(-Wpedantic)

add_library(ica_example_data STATIC generators.c scores.c)
target_link_libraries(ica_example_data PUBLIC ica::ica ica_warnings m)

function(ica_add_example name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE ica_example_data)
  add_test(NAME examples.${name} COMMAND ${name} ${ARGN})
endfunction()

ica_add_example(supermarket)
ica_add_example(brands)
add_test(NAME examples.brands_monte_carlo COMMAND brands monte-carlo)

ica_add_example(artefact blinks.ica)
ica_add_example(live blinks.ica)
set_tests_properties(examples.artefact PROPERTIES FIXTURES_SETUP blink_model)
set_tests_properties(examples.live PROPERTIES FIXTURES_REQUIRED blink_model)

find_path(ICA_SPEECH_DIR hts1a.raw PATH_SUFFIXES share/codec2/raw
  DOC "The folder of codec2's raw speech recordings")
if(PKG_CONFIG_FOUND)
  pkg_check_modules(ICA_SNDFILE QUIET IMPORTED_TARGET sndfile)
endif()
if(ICA_SNDFILE_FOUND AND ICA_SPEECH_DIR)
  ica_add_example(speech .)
  target_compile_definitions(speech PRIVATE RECORDINGS_FOLDER="${ICA_SPEECH_DIR}")
  target_link_libraries(speech PRIVATE PkgConfig::ICA_SNDFILE)
else()
  message(STATUS "The speech example needs libsndfile and codec2's recordings; leaving it out")
endif()
