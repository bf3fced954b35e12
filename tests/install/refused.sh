#!/usr/bin/env bash
# A compiler or a BLAS that cannot work is refused at configure time, with the cause.
set -euo pipefail
source=$1

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# refused WORDS CMAKE_OPTION...
refused() {
    if cmake --fresh -S "$source" -B "$work/build" "${@:2}" >"$work/log" 2>&1 ||
        ! tr -s ' \n' ' ' <"$work/log" | grep -F "$1" >/dev/null; then
        cat "$work/log"
        echo "Not refused with: $1" >&2
        exit 1
    fi
}

refused 'needs GCC 16 or Clang 22' \
    -DCMAKE_C_FLAGS='-U__GNUC__ -D__GNUC__=15 -U__clang_major__ -D__clang_major__=21'

refused 'BLA_SIZEOF_INTEGER is 8' -DBLA_SIZEOF_INTEGER=8

# A library with 64-bit integers under the usual name, as several distributions ship it.
"$CC" -shared -fPIC -x c - -o "$work/libopenblas.so" <<'END'
void sgemm_(void) {}
void cheev_(void) {}
void cblas_dgemm(void) {}
void dpotf2_(char *, long long *, double *, long long *, long long *info) { *info = 0; }
END
refused 'has 64-bit integers' -DBLA_VENDOR=OpenBLAS -DCMAKE_LIBRARY_PATH="$work"

cat >"$work/cblas.h" <<'END'
double cblas_ddot(long long, const double *, long long, const double *, long long);
void cblas_dgemm(void);
END
refused 'no such cblas_dgemm' -DICA_CBLAS_INCLUDE_DIR="$work"
