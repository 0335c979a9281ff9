#!/bin/bash
# A window on a virtual screen, which is typed into, clicked and painted.
set -euo pipefail
xvfb-run --auto-servernum "$JAVA_HOME/bin/java" -cp "$CLASSES" Desk
