#!/usr/bin/env bash
# Installs a build's Python package into a temporary folder, and tests it there.
#
#   usage: run.sh PYTHON BUILD [PYTEST_ARGUMENTS]
set -euo pipefail

site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
cmake --install "$2" --component python --prefix "$site" >/dev/null
PYTHONPATH=$site "$1" -m pytest "$(dirname "$0")" "${@:3}"
