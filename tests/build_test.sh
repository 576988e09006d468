#!/usr/bin/env bash
# What the build chooses on machines that are not at hand, whose tools are played by scripts.
#
#   usage: build_test.sh CMAKE
set -euo pipefail

cmake=$1
root=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
PATH=$scratch:$PATH

tool() {
  printf '#!/bin/sh\n%s\n' "$2" >"$1"
  chmod +x "$1"
}
expect() {
  [[ $2 == *"$1"* ]] || { echo "expected '$1' in: $2" && exit 1; }
}
nvcc_of() {
  tool nvcc "case \$1 in --version) echo 'release $1,' ;; --list-gpu-code) printf 'sm_%s\n' $2 ;; *) $3 ;; esac"
}

cat >choose.cmake <<END
include("$root/cmake/nvcc.cmake")
try_nvcc(nvcc obstacle)
choose_architectures(nvcc)
message("obstacle <\${obstacle}> architectures <\${CMAKE_CUDA_ARCHITECTURES}>")
END
chosen_for() {
  tool nvidia-smi "printf '%s\n' $*"
  "$cmake" -P choose.cmake 2>&1
}

nvcc_of 12.4 '61 70 75 86 89' true
expect 'obstacle <> architectures <86;89>' "$(chosen_for 8.6 8.9 8.6)"
expect 'architectures <70>' "$(chosen_for 7.0)"
# Too old, newer than nvcc, and none.
for gpu in 6.1 12.0 ''; do expect 'architectures <75>' "$(chosen_for "$gpu")"; done

nvcc_of 12.0 75 true
expect 'is of CUDA 12.0. Install the CUDA Toolkit, 12.4 or later' "$(chosen_for 7.5)"

nvcc_of 12.8 75 "echo 'error: exception specification is incompatible'; exit 2"
said=$("$cmake" -DLOCKSTEP_CUDA=ON "-DCMAKE_CUDA_COMPILER=$scratch/nvcc" -P "$root/cmake/cuda.cmake" 2>&1)
expect 'Building the CPU back end alone' "$said"
expect 'exception specification is incompatible' "$said"

if command -v dpkg >/dev/null; then
  tool getconf 'echo glibc 2.35'
  expect 'with glibc 2.35, is too old' "$("$root/run" build 2>&1 && echo built)"
fi
