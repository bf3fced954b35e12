#!/usr/bin/env bash
# Under add_subdirectory, the kernels are optimised unless the host asks otherwise, and the host's
# own code is compiled as the host says.
set -euo pipefail
source=$1

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cat >"$work/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 4.4)
project(host LANGUAGES C)
set(CMAKE_C_STANDARD 99)
add_subdirectory("$source" libica)
add_executable(host "$source/tests/install/consumer/main.c")
target_link_libraries(host PRIVATE ica::ica_static)
END

configure() {
    cmake -S "$work" -B "$work/build" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DCMAKE_BUILD_TYPE="$1" -DCMAKE_C_FLAGS="$2" >/dev/null
}

# holds FILE CONDITION: the preprocessor finds it true, under each command that compiles the file.
holds() {
    local commands command
    commands=$(sed -nE "s|^ *\"command\": \"(.*) -o .* -c .*/$1\",?\$|\1|p" \
        "$work/build/compile_commands.json")
    while read -ra command; do
        printf '#if !(%s)\n#error %s: not %s\n#endif\n' "$2" "$1" "$2" |
            "${command[@]:?no command compiles $1}" -E -x c - >/dev/null
    done <<<"$commands"
}

configure '' ''
holds kernels/table.c __OPTIMIZE__
holds main.c '!__OPTIMIZE__ && __STDC_VERSION__ == 199901L'

configure Debug ''
holds kernels/table.c '!__OPTIMIZE__'

configure '' -O0
holds kernels/table.c '!__OPTIMIZE__'

configure Release -ffast-math
holds kernels/table.c '__OPTIMIZE__ && !__FINITE_MATH_ONLY__'
holds main.c __FINITE_MATH_ONLY__
