cmake_minimum_required(VERSION 4.4)

# The header holds the version, so that it is written once.
file(STRINGS include/ica/base.h version REGEX "^#define ICA_VERSION_(MAJOR|MINOR|PATCH) ")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(libica VERSION ${version} LANGUAGES C
  DESCRIPTION "Independent component analysis, global and local")

set(oldest_GNU 16)
set(oldest_Clang 22)
set(oldest "${oldest_${CMAKE_C_COMPILER_ID}}")
if(NOT oldest OR CMAKE_C_COMPILER_VERSION VERSION_LESS oldest)
  message(FATAL_ERROR "libica needs GCC ${oldest_GNU} or Clang ${oldest_Clang}, or a later one, "
    "but ${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. "
    "Name another with CC=... and configure again with --fresh.")
endif()

set(whole_project OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  set(whole_project ON)
endif()
option(ICA_CLI "Build the ica command, where its libraries are found" ${whole_project})
option(ICA_EXAMPLES "Build the examples" ${whole_project})
option(ICA_TESTS "Build the tests, where CMocka is found" ${whole_project})
option(ICA_INSTALL "Install the libraries, headers and package files" ${whole_project})
option(ICA_BENCH "Build the benchmarks" OFF)
option(ICA_FUZZ "Build the libFuzzer targets; needs Clang and -fsanitize=fuzzer-no-link" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Unlike compile features, these do not pass to the programs that link the library.
foreach(language C CXX)
  set(CMAKE_${language}_STANDARD 23)
  set(CMAKE_${language}_STANDARD_REQUIRED ON)
  set(CMAKE_${language}_EXTENSIONS OFF)
endforeach()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
include(GNUInstallDirs)

find_package(Threads REQUIRED)
find_package(PkgConfig QUIET)

# check_language() would remember that there was no C++ compiler after one has been installed.
if(NOT CMAKE_CXX_COMPILER)
  unset(CMAKE_CXX_COMPILER CACHE)
endif()

add_library(ica_warnings INTERFACE)
target_compile_options(ica_warnings INTERFACE
  -Wall -Wextra -Wshadow -Wvla $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>)

if(ICA_TESTS)
  enable_testing()
endif()

function(ica_add_folder folder wanted)
  if(wanted AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endfunction()

add_subdirectory(lib)
ica_add_folder(cli ${ICA_CLI})
ica_add_folder(examples ${ICA_EXAMPLES})
ica_add_folder(examples/mpi ${ICA_EXAMPLES})
ica_add_folder(tests ${ICA_TESTS})
ica_add_folder(tests/bench ${ICA_BENCH})
ica_add_folder(python "${SKBUILD}")
