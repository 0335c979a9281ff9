#!/bin/bash
# Compiles, tests and packages a project, with a forked JVM for each test class.
set -euo pipefail
cp -r "$HERE/project/." .
mvn --batch-mode --offline -Dmaven.repo.local=/usr/share/maven-repo package | tee log >&2
grep -E 'Tests run:.*[0-9]$|BUILD' log
sha256sum target/*.jar
