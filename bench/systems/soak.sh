#!/bin/bash
# Keeps Tomcat under a bounded load for ROUNDS rounds of half a minute. In each, a second application is replaced, and
# serves enough requests to be compiled, so that its code has to be unloaded with its classes; then a tool attaches.
# No tool asks for a collection, which would hide a heap that only grows. CATALINA_OPTS chooses the collector.
set -euo pipefail
source "$HERE/tomcat/server.sh"
tools=("jstack -l" "jmap -histo" "jinfo -flags" "jmap -dump:file=$PWD/dump" "jstat -gc")

for round in $(seq "${ROUNDS:-120}"); do
    PAUSE_MS=20 load 4 30 | grep -v '^figure' >meanwhile &
    deploy other "$round" >/dev/null
    curl -s "$(page other)&request=[1-300]" | sha256sum
    read -ra tool <<<"${tools[round % ${#tools[@]}]}"
    "$JAVA_HOME/bin/${tool[0]}" "${tool[@]:1}" "$(<pid)" >report
    rm -f dump
    wait $!
    cat meanwhile
    if ((round % 10 == 0)); then
        echo "figure MB at minute $((round / 2)) $(($(ps -o rss= -p "$(<pid)") / 1024))"
    fi
done
stop
