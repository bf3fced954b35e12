#!/usr/bin/env bash
# No modules depend on each other, directly or round a cycle, and a folder of C includes only those
# listed before it. A module is x.c with x.h, or a Python file. Run from the project's root.
set -euo pipefail

layers='lib/core lib/kernels lib/linalg lib/pass lib/model lib/stages lib/stages/projection
    lib/stages/clustering lib/stages/rotation
    cli/base cli/data cli/reading cli/writing cli/report cli/verbs cli'

# Each of these prints a line "MODULE USED_MODULE" for every dependency.

c_dependencies() {
    local file name used
    grep -rE --include='*.[ch]' --include='*.cpp' '^# *include "' "$1" |
        sed -E 's/:[^"]*"([^"]*)".*/ \1/' | while read -r file name; do
        for used in "${file%/*}/$name" "$1/$name"; do
            if [[ -f $used ]]; then
                [[ $used != *..* ]] || used=$(realpath --relative-to=. "$used")
                echo "${file%.*} ${used%.*}"
                break
            fi
        done
    done
}

python_dependencies() {
    ruff analyze graph --quiet "$1" |
        awk -F '"' '/": \[/ { file = $2; next } NF > 1 { print file, $2 }'
}

check_layers() {
    awk -v layers="${layers//$'\n'/}" '
        function layer(module, folder) {
            folder = module
            sub("/[^/]*$", "", folder)
            if (!(folder in place) && !seen[folder]++)
                fail("the folder " folder " has no place among the layers")
            return place[folder]
        }
        function fail(text) { print text > "/dev/stderr"; failed = 1 }
        BEGIN { for (i = split(layers, names, " "); i > 0; i--) place[names[i]] = i }
        layer($1) < layer($2) { fail($1 " includes " $2 ", whose folder comes after its own") }
        END { exit failed }'
}

c=$(c_dependencies lib && c_dependencies cli)
python=$(python_dependencies python/icalib)
status=0
check_layers <<<"${c:?}" || status=1
printf '%s\n' "$c" "${python:?}" | tsort >/dev/null || status=1
exit $status
