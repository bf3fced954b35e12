#!/usr/bin/env bash
# The project configures on a machine that has a BLAS and none of the optional libraries.
set -euo pipefail
source=$1 build=$2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Searches are confined to an empty folder, and the BLAS is taken from the real build.
mapfile -t blas < <(sed -nE '/NOTFOUND/d; s/^((BLAS_|LAPACK_|ICA_CBLAS_)\w+:(FILE)?PATH=.*)/-D\1/p' \
    "$build/CMakeCache.txt")
mkdir "$work/empty"
cmake -S "$source" -B "$work/build" "${blas[@]}" -DCMAKE_FIND_ROOT_PATH="$work/empty" \
    -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY \
    -DCMAKE_DISABLE_FIND_PACKAGE_{MPI,PkgConfig}=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON

grep -q '/lib/kernels/table\.c' "$work/build/compile_commands.json"
if grep -E "\"file\": \"$source/(cli|tests|examples/mpi)/" "$work/build/compile_commands.json"; then
    echo 'These need a library that is absent.' >&2
    exit 1
fi
