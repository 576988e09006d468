# shellcheck shell=bash
# The time slider, and two variants side by side in one video.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

step_saved() {
  expect "saved .*$1" save_as "$1"
  step=$(sed -n 's/.*at step \([0-9]*\) and.*/\1/p' log | tail -1)
}

start plummer --bodies 200 --steps 400 --substeps 20 --size 1000x700 --supersample 1
await said 'reached its end'
click 745 438
await title_matches '\(paused\)$'
step_saved back.csv
((step > 50 && step < 350)) || fail "the slider went to step $step"
"$program" run plummer --bodies 200 --steps "$step" --out direct.csv >/dev/null 2>&1
cmp back.csv direct.csv || fail "the run that was taken back is not the one that was there"
look rewound

press Right Right
step_saved end.csv
((step == 400)) || fail "the arrow went to step $step"

# From the start, beside the tree.
press Left Left ctrl+f
write 'versus kernel=tree'
expect 'reached its end' press Return F10 space
look side-by-side
expect 'saved lockstep-0001.mp4' press F10
expect_line 'versus kernel=tree'
expect_greys lockstep-0001.mp4 200:200:370:110 'top > 100'
expect_greys lockstep-0001.mp4 200:200:720:110 'top > 60'
quit
