# shellcheck shell=bash
# A lesson, an exercise, the recordings and a sweep, as a student meets them.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

ending=$(kernel_ending) last_sweep=632
[[ $ending == cpp ]] || last_sweep=695
"$program" run cube --bodies 300 --steps 20 --trace saved.json >/dev/null 2>&1

# The tab's table must have a line that matches.
exports() {
  expect "saved $1-[0-9]+.csv and" press ctrl+e
  grep -qE "$2" "$1"-0*.csv || fail "$1 should have '$2', but has $(cat "$1"-0*.csv)"
  [[ -z ${LOCKSTEP_PICTURES:-} ]] || cp "$1"-0*.png "$LOCKSTEP_PICTURES/slide-$1-${3:-}.png"
  rm "$1"-0*
}

start galaxies --bodies 300 --size 1280x720 --supersample 1

# The last choice under Compare sweeps the threads, or the block size.
press 4
click 390 522
click 390 $last_sweep
expect 'swept' press c
exports compare '^(simd,1|tiled,32),[0-9]' sweep
press F7

# An exercise is refused with its mistake, and runs once it is mended.
expect 'wrong mass' click 140 368
look exercise
"$program" new "right.$ending" 2>/dev/null
expect "exercise-mass.* is running" cp "right.$ending" "exercise-mass.$ending"

# The first prediction of the first lesson: with no GPU, a recording settles it.
click 140 120
if [[ $ending == cu ]]; then
  expect 'compared each kernel' click 140 274
else
  click 140 274
fi
look lesson
exports compare '^unrolled,[0-9]' kernels

open_file saved.json
await said 'showing .*saved.json: Recorded on'
exports timeline 'forces' saved
quit
