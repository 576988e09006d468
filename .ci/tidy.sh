#!/usr/bin/env bash
# Runs clang-tidy on all C++ sources.
set -euo pipefail
cd "$(dirname "$0")/.."

# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_python_tools "$PWD"

configure() {
  cmake -S . -G Ninja --log-level=WARNING -DLOCKSTEP_CUDA=OFF -DLOCKSTEP_PYTHON=ON \
    "-DPython_EXECUTABLE=$PWD/build/venv/bin/python" "$@"
}

# Nearly all of clang-tidy's time goes to library headers, so it reads each target as one file.
configure -B build-tidy -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
{ find build-tidy -name 'unity_*.cxx' -print0; printf '%s\0' sim/gravity/target_block.cpp sim/hermite/source_columns.cpp; } |
  xargs -0 -n1 -P"$(nproc)" clang-tidy -p build-tidy --quiet --extra-arg=-Wno-unknown-warning-option
# This check does not look into included sources, so it reads the few files that it concerns.
configure -B build-tidy/by-file -DLOCKSTEP_UNITY=OFF
{ git grep -lzE '^ *using [[:alnum:]_:]+;' -- '*.cpp' || true; } |
  xargs -0r -n1 -P"$(nproc)" clang-tidy -p build-tidy/by-file --quiet --extra-arg=-Wno-unknown-warning-option \
    --checks='-*,misc-unused-using-decls'
