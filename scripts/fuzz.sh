#!/bin/bash
# fuzz.sh BUILD JDK OPTION...: seeds the fuzzer with the tests' classes, and runs it with libFuzzer's options.
# What it learns is kept in BUILD/corpus for the next run, and an input that fails in BUILD/findings.
set -euo pipefail

build=$(realpath "$1")
jdk=$2
tests=$(realpath "${0%/*}/../tests")

mkdir -p "$build"/{seeds,corpus,findings}
find "$tests/java" -name '*.java' -exec "$jdk/bin/javac" -g -nowarn -encoding UTF-8 -d "$build/seeds" \
    --add-exports=java.base/jdk.internal.{org.objectweb.asm,misc}=ALL-UNNAMED {} +
(cd "$build/seeds" && "$build/tests/fuzz/write_seeds")

export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
exec "$build/tests/fuzz/class_file_fuzzer" -max_len=16384 -timeout=25 -verbosity=0 -print_final_stats=1 \
    -artifact_prefix="$build/findings/" "${@:3}" "$build/corpus" "$build/seeds"
