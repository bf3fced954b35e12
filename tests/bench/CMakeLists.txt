# The measurements that need C. main.py runs them, and each prints its figures as JSON.

function(ica_add_bench name)
  add_executable(bench_${name} ${name}.c)
  target_link_libraries(bench_${name} PRIVATE ica_warnings Threads::Threads m ${ARGN})
  target_compile_definitions(bench_${name} PRIVATE _GNU_SOURCE)
endfunction()

ica_add_bench(pass_rate ica_static ica_internal)
target_compile_options(bench_pass_rate PRIVATE -ffp-contract=fast)
ica_add_bench(amica_pass ica_static ica_internal)
ica_add_bench(one_row ica)
ica_add_bench(fit_file ica)

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
  ica_add_bench(ranks ica MPI::MPI_C)
endif()
