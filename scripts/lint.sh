#!/bin/bash
# lint.sh BUILD JOBS: runs every static check, and fails if any of them does.
set -uo pipefail

build=$1
jobs=$2
cd "${0%/*}/.." || exit

failed=()

check() {
    echo "lint: $1"
    "${@:2}" || failed+=("$1")
}

# clang-tidy counts the warnings that it hides in system headers, even when told to be quiet.
tidy() {
    mkdir -p "$build/tidy"
    # These options are gcc's alone.
    sed -E 's/ -(fno-gcse|fno-crossjumping|Wno-tsan)//g' "$build/compile_commands.json" >"$build/tidy/compile_commands.json"
    find src tools -name '*.c' -print0 | xargs -0 -n 4 -P "$jobs" clang-tidy -p "$build/tidy" --quiet 2>&1 |
        sed '/^[0-9]* warnings* generated\.$/d'
}

check "include order" python3 scripts/check_includes.py
check clang-format find src tests tools -name '*.[ch]' -exec clang-format --dry-run -Werror {} +
check shellcheck shellcheck .ci/run packaging/* scripts/*.sh training/*.sh
check flake8 flake8 --max-line-length 120 scripts tests bench
check mypy mypy --strict --cache-dir "$build/mypy" --no-error-summary scripts tests bench
check "tsc and eslint" npm run --prefix tools/web --silent lint
check clang-tidy tidy

if ((${#failed[@]})); then
    echo "lint failed: ${failed[*]}" >&2
    exit 1
fi
echo "lint passed"
