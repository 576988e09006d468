#!/usr/bin/env bash
# Makes the release package, build-release/lockstep_VERSION_ARCH.deb. Arguments go to CMake.
set -euo pipefail

root=$(realpath "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/..")
build=$root/build-release
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
install_missing "${app_packages[@]}" "${release_packages[@]}"

# Machine code for each current GPU that this nvcc knows, and the newest one's PTX for those to come.
nvcc=${CUDACXX:-$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc)} || {
  echo "A release holds the CUDA back end, but there is no nvcc on PATH or in /usr/local/cuda." >&2
  exit 1
}
known=$("$nvcc" --list-gpu-code)
architectures=
for gpu in 75 80 86 89 90 100 120; do
  if grep -qx "sm_$gpu" <<<"$known"; then architectures+="${architectures:+-real;}$gpu"; fi
done

cmake -S "$root" -B "$build" -G Ninja -DBUILD_TESTING=OFF -DLOCKSTEP_CUDA_LINES=OFF \
  "-DCMAKE_CUDA_COMPILER=$nvcc" "-DCMAKE_CUDA_ARCHITECTURES=$architectures" \
  "-DCMAKE_CUDA_FLAGS=-Xfatbin=-compress-all -Xcompiler=-ffile-prefix-map=$root=." \
  "-DCMAKE_CXX_FLAGS=-ffile-prefix-map=$root=." "$@"
cmake --build "$build" --target package
