#!/usr/bin/env bash
# What the libraries give to a host, and what they take from it.
set -euo pipefail
shared=$1 static=$2 headers=$3

# expect_none DESCRIPTION: fails if there is any input.
expect_none() {
    local found
    found=$(cat)
    if [[ -n $found ]]; then
        printf '%s:\n%s\n' "$1" "$found" >&2
        exit 1
    fi
}

declared() {
    sed -nE 's/^ICA_API [^(]*\b(ica_\w+)\(.*/\1/p' "$headers"/*.h | sort
}

exported() {
    nm --dynamic --defined-only "$shared" | sed -nE 's/^\w+ [^A] //p' |
        sed -E 's/@@ICA_1\.[0-9]+$/ versioned/' | sort
}

diff <(declared | sed 's/$/ versioned/' | sort) <(exported)

dynamic=$(readelf --dynamic "$shared")
grep -qF 'soname: [libica.so.1]' <<<"$dynamic"
expect_none 'libica.so needs more than BLAS, LAPACK and the C library' < <(
    grep NEEDED <<<"$dynamic" | grep -vE 'blas|lapack|\[(ld-|lib(c|m|dl|pthread|gcc_s)\.)')
expect_none 'libica.so pins one build of OpenBLAS' < <(grep -E 'R(UN)?PATH.*openblas-' <<<"$dynamic")

expect_none 'libica.a defines names outside its prefixes' < <(
    nm --extern-only --defined-only "$static" | sed -nE 's/^\w+ \w //p' | grep -vE '^icai?_')

forbidden='(__)?v?f?printf(_chk)?|puts|putchar|perror|stdout|stderr|_?exit|abort|__assert_fail'
forbidden+='|s?rand(om)?|strtok|setlocale|signal|sigaction|umask|chdir|setenv|putenv|fesetround'
forbidden+='|openblas_set_num_threads'
expect_none 'libica.so can print, exit or change the state of the process' < <(
    nm --dynamic --undefined-only "$shared" | grep -E " ($forbidden)(@|$)")
