#!/bin/bash
# run.sh JDK [OPTION...]: times the installed JDK's jmap and jstack, from start to end, against a VM of that JDK.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
tools=$("$here/../../scripts/find-jdk.sh")/bin
java=("$1/bin/java" "${@:2}")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
"$tools/javac" -d "$work" "$here/Subject.java"

# The first request also starts the listener, which is not what is measured.
start() {
    coproc SUBJECT { exec "${java[@]}" -Xms3g -Xmx3g -cp "$work" Subject "$1"; }
    subject=$SUBJECT_PID input=${SUBJECT[1]}
    read -r -u "${SUBJECT[0]}"
    "$tools/jcmd" "$subject" GC.run >/dev/null
}

stop() {
    echo >&"$input"
    wait "$subject"
}

measure() {
    for _ in 1 2 3; do
        rm -f "$work/dump"
        TIMEFORMAT="%R s  $1 ${*:2}"
        time "$tools/$1" "${@:2}" "$subject" >"$work/output"
    done
}

start heap
measure jmap -histo
tail -n 1 "$work/output"
measure jmap "-dump:file=$work/dump"
stop
start threads
measure jstack
stop
