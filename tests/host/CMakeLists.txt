ica_add_tests(${CMAKE_CURRENT_SOURCE_DIR})

# The linker routes the library's calls to these functions through the tests.
target_link_options(test_host_live PRIVATE
  "LINKER:--wrap=malloc,--wrap=pthread_create,--wrap=pthread_mutex_lock")
target_link_options(test_host_cgroup PRIVATE
  "LINKER:--wrap=fopen,--wrap=pthread_create,--wrap=sched_getaffinity,--wrap=sysconf")
target_link_options(test_host_threads PRIVATE "LINKER:--wrap=pthread_create,--wrap=pthread_join")

# A locale of the test's own, since the machine's set of locales is not ours to change.
find_program(ICA_LOCALEDEF localedef)
find_file(ICA_GERMAN_LOCALE de_DE PATHS /usr/share/i18n/locales NO_CMAKE_FIND_ROOT_PATH)
if(ICA_LOCALEDEF AND ICA_GERMAN_LOCALE)
  add_test(NAME host.make_locale COMMAND
    ${ICA_LOCALEDEF} -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
  set_tests_properties(host.make_locale PROPERTIES FIXTURES_SETUP german)
  set_tests_properties(host.locale PROPERTIES FIXTURES_REQUIRED german
    ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
else()
  set_tests_properties(host.locale PROPERTIES DISABLED ON)
endif()

# Too large for every run: ./run huge.
add_executable(huge_view EXCLUDE_FROM_ALL huge/view.c)
target_link_libraries(huge_view PRIVATE ica_test_support)
