# Finds CBLAS and LAPACK. Gives LAPACK::LAPACK, ICA_CBLAS_INCLUDE_DIR, and ica_blas_link_flags for
# ica.pc.

function(ica_refuse_blas fault)
  message(FATAL_ERROR "libica needs CBLAS and LAPACK with 32-bit integers (LP64), but ${fault}. "
    "Install OpenBLAS, or choose another with -DBLA_VENDOR, and configure again with --fresh.")
endfunction()

if(BLA_SIZEOF_INTEGER EQUAL 8)
  ica_refuse_blas("BLA_SIZEOF_INTEGER is 8")
endif()
set(BLA_SIZEOF_INTEGER 4)

# FindLAPACK links the system's own choice of OpenBLAS. OpenBLAS's package files would pin one of
# its builds, and the OpenMP one hangs in a forked child.
find_package(LAPACK REQUIRED)
find_path(ICA_CBLAS_INCLUDE_DIR cblas.h PATH_SUFFIXES openblas flexiblas REQUIRED)

# FindBLAS tries only the Fortran interface, and judges the integers by the library's file name.
set(with_blas NO_CACHE LINK_LIBRARIES LAPACK::LAPACK m
  CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${ICA_CBLAS_INCLUDE_DIR})
try_compile(has_cblas SOURCE_FROM_CONTENT cblas.c [[
  #include <cblas.h>
  static_assert(_Generic(cblas_ddot, double (*)(int, const double *, int, const double *, int): 1));
  int main(void) { void (*volatile used)(void) = (void (*)(void))cblas_dgemm; return !used; }
]] ${with_blas})
if(NOT has_cblas)
  ica_refuse_blas("${ICA_CBLAS_INCLUDE_DIR}/cblas.h and ${BLAS_LIBRARIES} give no such cblas_dgemm")
endif()

# A LAPACK with 64-bit integers writes both halves of `info`.
if(NOT CMAKE_CROSSCOMPILING)
  try_run(integer_bits compiled SOURCE_FROM_CONTENT integers.c [[
    #include <stddef.h>
    void dpotf2_(const char *, const int *n, double *, const int *lda, int *info, size_t);
    int main(void)
    {
        alignas(8) int n[2] = {0, 0}, lda[2] = {1, 0}, info[2] = {-1, -1};
        dpotf2_("U", n, &(double){1}, lda, info, 1);
        return info[1] == -1 ? 32 : 64;
    }
  ]] ${with_blas})
  if(integer_bits EQUAL 64)
    ica_refuse_blas("${LAPACK_LIBRARIES} has 64-bit integers")
  endif()
endif()

# A static LAPACK also needs the runtime of the Fortran compiler that built it, which need not be
# of the C compiler's release. Then it goes by its path, since -L would expose that release's libgcc.
set(ica_blas_link_flags ${LAPACK_LIBRARIES})
list(TRANSFORM ica_blas_link_flags REPLACE "^(.*)/lib([^/]+)\\.(so|a|dylib)$" "-L\\1 -l\\2")
list(REMOVE_DUPLICATES ica_blas_link_flags)
file(GLOB gcc_folders /usr/lib/gcc/*/*)
list(FILTER gcc_folders INCLUDE REGEX "/${CMAKE_SYSTEM_PROCESSOR}-[^/]*/[^/]*$")
list(SORT gcc_folders COMPARE NATURAL ORDER DESCENDING)
foreach(name gfortran quadmath)
  find_library(${name}_archive lib${name}.a NO_CACHE NO_DEFAULT_PATH
    PATHS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} ${gcc_folders})
  if(NOT ${name}_archive)
    break()
  endif()
  cmake_path(GET ${name}_archive PARENT_PATH folder)
  if(folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    list(APPEND ica_blas_link_flags -l${name})
  else()
    list(APPEND ica_blas_link_flags ${${name}_archive})
  endif()
endforeach()
list(JOIN ica_blas_link_flags " " ica_blas_link_flags)
