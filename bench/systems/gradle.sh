#!/bin/bash
# Builds the project three times in one daemon, after an edit each time, with a forked JVM for each test class.
set -euo pipefail
cp -r "$HERE/project" ledger
export GRADLE_USER_HOME=$PWD/home
cd ledger
for edit in 1 2 3; do
    echo "class Edit$edit {}" >>src/main/java/ledger/Ledger.java
    gradle --daemon --offline --console=plain build | tee log >&2
    grep '^Test ' log | sort
    sha256sum build/libs/*.jar
done
gradle --stop
