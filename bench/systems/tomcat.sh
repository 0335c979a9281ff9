#!/bin/bash
# Serves a JSP page to 16 connections: a warm-up, and then the measurement.
set -euo pipefail
source "$HERE/tomcat/server.sh"

load 16 "${WARM_UP:-15}" | sed 's/^figure/figure warm-up,/'
load 16 5
stop
