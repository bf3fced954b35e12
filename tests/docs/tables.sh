#!/usr/bin/env bash
# Checks or refreshes the tables between "<!-- table: NAME -->" and "<!-- end -->".
set -euo pipefail
print_table=$1 docs=$2 mode=$3

with_current_tables() {
    local line skipping=false
    while IFS= read -r line; do
        [[ $line == '<!-- end -->' ]] && skipping=false
        $skipping || printf '%s\n' "$line"
        if [[ $line =~ ^'<!-- table: '(.+)' -->'$ ]]; then
            "$print_table" "${BASH_REMATCH[1]}" || return
            skipping=true
        fi
    done <"$1"
}

for page in "$docs/options.md" "$docs/models.md"; do
    grep -q '^<!-- table: ' "$page"
    current=$(with_current_tables "$page")
    if [[ $mode == refresh ]]; then
        printf '%s\n' "$current" >"$page"
    elif ! diff "$page" - <<<"$current"; then
        echo "$page is out of date: ./run tables" >&2
        exit 1
    fi
done
