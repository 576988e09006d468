#!/usr/bin/env bash
# Builds the fuzz targets with Clang, and runs each under the sanitizers until its first finding.
#
#   scripts/fuzz.sh [SECONDS [TARGET...]]     a minute each, and all of them, unless given
set -euo pipefail
cd "$(dirname "$0")/.."

cmake -S . -B build-fuzz -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++ \
  -DLOCKSTEP_FUZZ=ON -DLOCKSTEP_CUDA=OFF -DLOCKSTEP_WINDOW=OFF
cmake --build build-fuzz --target lockstep-fuzz --parallel "$(nproc)"
fuzzer=$PWD/build-fuzz/lockstep-fuzz

seconds=${1:-60}
targets=("${@:2}")
((${#targets[@]} > 0)) || mapfile -t targets < <("$fuzzer")

status=0
for target in "${targets[@]}"; do
  folder=build-fuzz/runs/$target
  mkdir -p "$folder/corpus"
  # No input of a few kB may take 20 s, or ask for 256 MB at once. Leaks are looked for at the end,
  # since HDF5's pools would set off a search after every input.
  if (cd "$folder" && "$fuzzer" "--target=$target" "-max_total_time=$seconds" -max_len=4096 \
    -timeout=20 -malloc_limit_mb=256 -detect_leaks=0 corpus seeds >log 2>&1); then
    echo "$target: $(grep -w DONE "$folder/log")"
  else
    echo "$target: failed; see $folder/log"
    status=1
  fi
done
exit $status
