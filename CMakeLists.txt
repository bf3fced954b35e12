cmake_minimum_required(VERSION 3.22)
project(libica VERSION 1.0.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
include(GNUInstallDirs)

find_package(Threads REQUIRED)
find_package(LAPACK REQUIRED)
find_path(ICA_CBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas REQUIRED)

add_library(ica_warnings INTERFACE)
target_compile_options(ica_warnings INTERFACE -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla)

add_subdirectory(lib)
