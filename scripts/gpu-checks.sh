#!/usr/bin/env bash
# Every check that needs an NVIDIA GPU, on one that nothing else is using.
#
#   usage: gpu-checks.sh [BUILD]      a folder with the tests built; without one, it builds them first
#
# Each check leaves its log in BUILD/gpu-checks.
set -euo pipefail

root=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/..
(($# > 0)) || "$root/run" test --show-only >/dev/null
build=$(realpath "${1:-$root/build}")
tests=$build/tests/lockstep-tests
logs=$build/gpu-checks
export LOCKSTEP_PROGRAM=$build/lockstep LOCKSTEP_GLFW_SPY=$build/tests/libglfw-spy.so

# Without a GPU the tests would skip, and so seem to pass.
"$LOCKSTEP_PROGRAM" run plummer --backend cuda --bodies 100 --steps 1 >/dev/null
rm -rf "$logs"
mkdir -p "$logs"

check() {
  local name=$1 start=$SECONDS verdict=passed
  shift
  "$@" >"$logs/$name.log" 2>&1 || verdict=FAILED
  echo "$verdict: $name, in $((SECONDS - start)) s" | tee -a "$logs/verdicts"
}

# An Xvfb has no GPU of its own, so NVIDIA's library has to be asked for.
in_window() {
  __GLX_VENDOR_LIBRARY_NAME=nvidia xvfb-run -a -s '-screen 0 2000x1280x24 -noreset' \
    "$root/tests/app/gui/window_test.sh" "$LOCKSTEP_PROGRAM" "$@"
}

# These mostly wait for the host, so they share the GPU.
export OMP_WAIT_POLICY=passive
in_shards() {
  local name=$1 shards=$2 shard
  for ((shard = 0; shard < shards; ++shard)); do
    GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX=$shard check "$name-$shard" "${@:3}" &
  done
}
sanitized() { compute-sanitizer --error-exitcode 1 --tool "$@" "$tests" --gtest_filter='Cuda/Sanitizer*'; }
in_shards tests 4 "$tests" --gtest_filter='Cuda*:Gl*:-*Soak*'
in_shards racecheck 7 sanitized racecheck
for tool in memcheck synccheck; do check $tool sanitized $tool & done
# What kernels read is checked. Copies to the host also carry padding and the unused ends of arrays.
check initcheck sanitized initcheck --check-api-memory-access no &
check window in_window &
wait
unset OMP_WAIT_POLICY

# These measure the whole GPU's memory and time.
check soak "$tests" --gtest_filter='Cuda/Soak*'
check bench "$LOCKSTEP_PROGRAM" bench --quick
# A silo's flow and a packing's density, which need more grains than a test can wait for.
check grains "$LOCKSTEP_PROGRAM" bench grains --backend cuda

! grep -q FAILED "$logs/verdicts"
