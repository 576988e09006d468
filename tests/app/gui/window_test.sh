#!/usr/bin/env bash
# Drives the real window with xdotool, on whichever back end it picks. The cases are in window/.
#
#   usage: window_test.sh PROGRAM [CASE...]      every case, unless some are named
#
# DISPLAY must be a server of its own, such as Xvfb with -noreset and at least 1920x1200 pixels.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
program=$(realpath "$(command -v "$1")")
shift
(($#)) || set -- variants camera files last_run outputs panels preferences recording display slow_step text workbench learning \
  hands rewinding film finding soak

for name; do
  bash -euo pipefail "$here/window/$name.sh" "$program"
  echo "The window passed: $name."
done
