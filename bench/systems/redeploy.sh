#!/bin/bash
# Replaces one of Tomcat's applications again and again, while another one serves. Each edition serves enough requests
# to be compiled, so that its code has to be unloaded with its classes.
set -euo pipefail
source "$HERE/tomcat/server.sh"
requests() { curl -s "$(page "$1")&request=[1-300]" | sha256sum; }

editions=${EDITIONS:-60}
for edition in $(seq "$editions"); do
    requests shop >meanwhile &
    deploy other "$edition" >/dev/null
    wait
    cat meanwhile
    requests other
    if ((edition % (editions / 6) == 0)); then
        echo "figure MB after $edition $(($(ps -o rss= -p "$(<pid)") / 1024))"
    fi
done
stop
