find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(STATUS "MPI was not found, so its example is left out")
  return()
endif()

set(CMAKE_C_STANDARD 99)
add_executable(distributed distributed.c)
target_link_libraries(distributed PRIVATE ica::ica MPI::MPI_C ica_warnings m)
