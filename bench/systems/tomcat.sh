#!/bin/bash
# Serves a JSP page to 16 connections: a warm-up, and then the measurement.
set -euo pipefail
source "$HERE/tomcat/server.sh"
load() {
    wrk --threads 1 --connections 16 --duration "$1" --script "$HERE/tomcat/check.lua" "$(page shop)" |
        grep -E '^(Wrong|figure)'
}

load "${WARM_UP:-15}" | sed 's/^figure/figure warm-up,/'
load 5
stop
