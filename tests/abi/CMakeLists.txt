ica_add_tests(${CMAKE_CURRENT_SOURCE_DIR})

if(CMAKE_CROSSCOMPILING)
  return()
endif()

# Each header must stand alone, in the oldest language versions promised, under strict warnings.
file(GLOB headers ${PROJECT_SOURCE_DIR}/include/ica/*.h)
list(FILTER headers EXCLUDE REGEX "_mpi\\.h$")
set(strict -fsyntax-only -I${PROJECT_SOURCE_DIR}/include -Werror -Wall -Wextra -pedantic-errors
  -Wconversion -Wcast-qual -Wshadow -Wundef -Wno-unused-function)
add_test(NAME abi.header_c99 COMMAND ${CMAKE_C_COMPILER} -std=c99 ${strict} -x c ${headers})

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_test(NAME abi.header_cxx COMMAND ${CMAKE_CXX_COMPILER} -std=c++11 ${strict} -x c++ ${headers})
  add_executable(from_cxx from_cxx.cpp)
  target_link_libraries(from_cxx PRIVATE ica::ica ica_warnings)
  add_test(NAME abi.from_cxx COMMAND from_cxx)
  set_tests_properties(abi.from_cxx PROPERTIES LABELS unsanitized)
endif()

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  add_test(NAME abi.symbols COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh
    $<TARGET_FILE:ica> $<TARGET_FILE:ica_static> ${PROJECT_SOURCE_DIR}/include/ica)
  set_tests_properties(abi.symbols PROPERTIES LABELS unsanitized)
endif()
