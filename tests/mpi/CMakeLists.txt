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
target_link_options(helpers_mpi INTERFACE "LINKER:--wrap=cblas_dgemm,--wrap=dsyevd_")
foreach(name agreement errors traffic)
  add_executable(test_mpi_${name} test_${name}.c)
  target_link_libraries(test_mpi_${name} PRIVATE helpers_mpi)
endforeach()
ica_add_mpi_test(agreement_1 test_mpi_agreement 1)
ica_add_mpi_test(agreement_2 test_mpi_agreement 2)
ica_add_mpi_test(agreement_3 test_mpi_agreement 3)
ica_add_mpi_test(errors test_mpi_errors 3)
ica_add_mpi_test(traffic test_mpi_traffic 2)
set_tests_properties(mpi.traffic PROPERTIES LABELS unsanitized)

if(TARGET distributed)
  ica_add_mpi_test(example distributed 2)
  set_tests_properties(mpi.example PROPERTIES PASS_REGULAR_EXPRESSION
    "1.00  0.48  0.18 +1.00[^\n]*\n0.40  0.80  0.42 +0.40[^\n]*\n0.80  0.16  0.60 +0.80")
endif()
