#!/usr/bin/env bash
# Compiles the CUDA code with the oldest toolkit that Lockstep supports and with the newest, for
# Turing, Ampere, Hopper and Blackwell. It needs no GPU.
set -euo pipefail

root=$(realpath "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/..")
# shellcheck source=scripts/toolkits.sh
source "$root/scripts/toolkits.sh"

compile() {
  local build=$root/build-cuda-$1 nvcc=$2 architectures=$3
  echo "$("$nvcc" --version | grep -o 'release.*'), for $architectures"
  cmake --fresh -S "$root" -B "$build" -G Ninja --log-level=NOTICE -DBUILD_TESTING=OFF -DLOCKSTEP_WERROR=ON \
    -DLOCKSTEP_CUDA_LINES=OFF "-DCMAKE_CUDA_COMPILER=$nvcc" "-DCMAKE_CUDA_ARCHITECTURES=$architectures" \
    -DCMAKE_CUDA_FLAGS_RELEASE=-O2 -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
  # With an nvcc that cannot work there are no such objects, and grep fails.
  ninja -C "$build" -t targets all | grep -o '^[^:]*\.cu\.o' | xargs -r ninja -C "$build" -j "$(nproc)"
}

newest=$(newest_nvcc)
oldest=$(nvcc_from_conda 12.4)
# CUDA 12.4 does not know Blackwell, where the driver compiles its PTX.
compile oldest "$oldest" '75-real;86-real;90'
compile newest "$newest" '75-real;86-real;90-real;120'
