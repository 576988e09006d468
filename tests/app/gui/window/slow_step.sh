# shellcheck shell=bash
# Everything that needs no step works while a frame takes minutes, and the frame can be cancelled.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

start plummer --bodies 10000 --backend cpu --kernel serial --threads 1 --substeps 10000 --size 640x400 --supersample 1
press space
await title_matches pausing
press Tab
screenshot before.png
point_at 320 200
drag 1 80 20
expect_line --camera
screenshot after.png
! cmp -s before.png after.png || fail "dragging did not change the picture"
expect 'cut near' press z
title_matches pausing || fail "the frame has ended, so nothing was tested"
await title_matches working
expect 'cancelled, and paused at step' press Escape
await title_matches paused

# A slower kernel waits for Enter, and quitting does not wait for the frame.
expect 'kernel simd: .* A step takes about' press k k
expect 'kernel openmp would take about' press shift+k
title_matches simd || fail "the slow kernel was taken unasked"
press Return space
await title_matches 'openmp.*working'
quit
! said 'cannot be cut short' || fail "the step was not cancelled"
