# ica_mpi.h compiles against MPI 5's standard ABI, in the oldest language versions promised.
foreach(standard c99 c++11)
  string(REGEX REPLACE "[0-9]" "" language ${standard})
  add_test(NAME mpi.version_5_${standard} COMMAND ${CMAKE_C_COMPILER} -fsyntax-only
    -x ${language} -std=${standard} -Werror -Wall -Wextra -Wconversion
    -pedantic-errors -Wno-unused-function
    -I${PROJECT_SOURCE_DIR}/include -I${CMAKE_CURRENT_SOURCE_DIR}/version_5
    ${PROJECT_SOURCE_DIR}/include/ica/ica_mpi.h)
endforeach()

find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND OR NOT MPIEXEC_EXECUTABLE OR CMAKE_CROSSCOMPILING)
  message(STATUS "MPI was not found, so its tests are left out")
  return()
endif()

set(environment
  # Open MPI: on this machine alone, over shared memory, and with more processes than cores.
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
  OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=127.0.0.0/8
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_hwloc_base_binding_policy=none HWLOC_COMPONENTS=-gl,-opencl,-cuda,-nvml
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OPENBLAS_NUM_THREADS=1
  # A process that failed a check and went on would leave the others waiting.
  CMOCKA_TEST_ABORT=1
  # Open MPI leaks. The tests count the library's own blocks instead.
  ASAN_OPTIONS=detect_leaks=0)

function(ica_add_mpi_test name target processes)
  add_test(NAME mpi.${name} COMMAND
    ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${processes} $<TARGET_FILE:${target}>)
  set_tests_properties(mpi.${name} PROPERTIES
    ENVIRONMENT "${environment}" PROCESSORS ${processes} TIMEOUT 300)
endfunction()

add_library(helpers_mpi OBJECT shard.c other_blas.c ../stream/reader.c)
target_link_libraries(helpers_mpi PUBLIC ica_test_support MPI::MPI_C)

# The routines are read from the library's source, so one that other_blas.c lacks fails to link.
file(GLOB algebra ${PROJECT_SOURCE_DIR}/lib/linalg/*.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${algebra})
foreach(source IN LISTS algebra)
  file(READ ${source} text)
  string(REGEX MATCHALL "(cblas_[a-z0-9]+|[a-z0-9]+_)\\(" routines "${text}")
  list(TRANSFORM routines REPLACE "(.*)\\(" "LINKER:--wrap=\\1")
  target_link_options(helpers_mpi INTERFACE ${routines})
endforeach()

foreach(name agreement algebra errors traffic)
  add_executable(test_mpi_${name} test_${name}.c)
  target_link_libraries(test_mpi_${name} PRIVATE helpers_mpi)
endforeach()
target_link_options(test_mpi_agreement PRIVATE "LINKER:--wrap=pthread_create")
ica_add_mpi_test(agreement_1 test_mpi_agreement 1)
ica_add_mpi_test(agreement_2 test_mpi_agreement 2)
ica_add_mpi_test(agreement_3 test_mpi_agreement 3)
ica_add_mpi_test(algebra test_mpi_algebra 2)
ica_add_mpi_test(errors test_mpi_errors 3)
ica_add_mpi_test(traffic test_mpi_traffic 2)
set_tests_properties(mpi.traffic PROPERTIES LABELS unsanitized)

if(TARGET distributed)
  ica_add_mpi_test(example distributed 2)
  set_tests_properties(mpi.example PROPERTIES PASS_REGULAR_EXPRESSION
    "1.00  0.48  0.18 +1.00[^\n]*\n0.40  0.80  0.42 +0.40[^\n]*\n0.80  0.16  0.60 +0.80")
endif()
