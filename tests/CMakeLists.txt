# Each <folder>/test_<name>.c is a CMocka program, and the CTest test <folder>.<name>.
# A folder with a CMakeLists.txt of its own describes itself instead.

find_path(ICA_CMOCKA_INCLUDE_DIR cmocka.h)
find_library(ICA_CMOCKA_LIBRARY cmocka)
if(NOT ICA_CMOCKA_INCLUDE_DIR OR NOT ICA_CMOCKA_LIBRARY)
  message(STATUS "CMocka was not found, so the tests are left out")
  return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(ica_test_support STATIC ${support_sources}
  ${PROJECT_SOURCE_DIR}/examples/generators.c ${PROJECT_SOURCE_DIR}/examples/scores.c)
target_include_directories(ica_test_support PUBLIC . support)
target_include_directories(ica_test_support SYSTEM PUBLIC ${ICA_CMOCKA_INCLUDE_DIR})
target_link_libraries(ica_test_support PUBLIC
  ica_static ica_internal ica_warnings ${ICA_CMOCKA_LIBRARY} Threads::Threads m)

# The programs that ./run sanitize runs under ThreadSanitizer.
add_custom_target(threaded_tests)

# Adds the program test_<folder>_<name> for each test_<name>.c in `path`. The folder's other C files
# are linked into all of them, and TEST_DIR is the folder's path, for fixtures.
function(ica_add_tests path)
  cmake_path(GET path FILENAME folder)
  file(GLOB programs CONFIGURE_DEPENDS ${path}/test_*.c)
  file(GLOB helpers CONFIGURE_DEPENDS ${path}/*.c)
  list(FILTER helpers EXCLUDE REGEX "/(test|fuzz|write)_[^/]*$")
  set(libraries ica_test_support)
  if(programs AND helpers)
    add_library(helpers_${folder} STATIC ${helpers})
    target_link_libraries(helpers_${folder} PUBLIC ica_test_support)
    set(libraries helpers_${folder})
  endif()
  foreach(source IN LISTS programs)
    string(REGEX REPLACE "^.*/test_([^/]*)\\.c$" "\\1" name ${source})
    add_executable(test_${folder}_${name} ${source})
    target_link_libraries(test_${folder}_${name} PRIVATE ${libraries})
    target_compile_definitions(test_${folder}_${name} PRIVATE TEST_DIR="${path}")
    add_test(NAME ${folder}.${name} COMMAND test_${folder}_${name})
    if(name MATCHES thread)
      add_dependencies(threaded_tests test_${folder}_${name})
    endif()
  endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true *)
list(FILTER folders EXCLUDE REGEX "/(bench|support)$")
foreach(path IN LISTS folders)
  if(EXISTS ${path}/CMakeLists.txt)
    add_subdirectory(${path})
  elseif(IS_DIRECTORY ${path})
    ica_add_tests(${path})
  endif()
endforeach()
