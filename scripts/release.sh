#!/usr/bin/env bash
# Makes the release package, build-release/lockstep_VERSION_ARCH.deb. Arguments go to CMake.
set -euo pipefail

root=$(realpath "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/..")
build=$root/build-release
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
install_missing "${app_packages[@]}" "${release_packages[@]}"
# shellcheck source=scripts/toolkits.sh
source "$root/scripts/toolkits.sh"

# CUDA 12.8 is the oldest that knows Blackwell, and it runs on the drivers that Debian ships. CUDA 13
# would need driver 580.
nvcc=$(nvcc_from_conda 12.8)
# Machine code for each current GPU, and the newest one's PTX for those to come.
architectures='70-real;75-real;80-real;86-real;89-real;90-real;100-real;120'

cmake -S "$root" -B "$build" -G Ninja -DBUILD_TESTING=OFF -DLOCKSTEP_CUDA_LINES=OFF \
  "-DCMAKE_CUDA_COMPILER=$nvcc" "-DCMAKE_CUDA_ARCHITECTURES=$architectures" \
  "-DCMAKE_CUDA_FLAGS=-Xfatbin=-compress-all -Xcompiler=-ffile-prefix-map=$root=." \
  "-DCMAKE_CXX_FLAGS=-ffile-prefix-map=$root=." "$@"
cmake --build "$build" --target package
