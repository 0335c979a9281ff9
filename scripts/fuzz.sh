#!/bin/bash
# fuzz.sh BUILD JDK OPTION...: seeds each fuzzer, and runs it with libFuzzer's options.
# What they learn is kept in BUILD/corpus for the next run, and an input that fails in BUILD/findings.
set -euo pipefail

build=$(realpath "$1")
jdk=$2
tests=$(realpath "${0%/*}/../tests")

mkdir -p "$build"/{seeds,corpus}/{class_file,heap_dump} "$build/findings"
"$jdk/bin/javac" -g -nowarn -encoding UTF-8 -d "$build/seeds/class_file" -sourcepath "$tests/java" \
    "@$tests/java/internals.txt" "$tests"/java/{bytecodes,classes,exceptions,invoke,passes,reflection,threads}/*.java
(cd "$build/seeds/class_file" && "$build/tests/fuzz/write_seeds")
"$tests/fuzz/write_dump_seed.py" >"$build/seeds/heap_dump/small.hprof"

export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
for input in class_file heap_dump; do
    "$build/tests/fuzz/${input}_fuzzer" -max_len=16384 -timeout=25 -verbosity=0 -print_final_stats=1 \
        -artifact_prefix="$build/findings/" "${@:3}" "$build/corpus/$input" "$build/seeds/$input"
done
