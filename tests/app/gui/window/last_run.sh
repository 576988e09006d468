# shellcheck shell=bash
# A run comes back after a restart, another scene, quitting and a crash.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

small=(--size 640x400 --supersample 1)
start cube --bodies 50 --steps 7 "${small[@]}"
await said 'reached its end'
expect 'saved .*before.csv' save_as before.csv
expect 'Ctrl.Z brings back cube at step 7' press r
expect 'brought back cube at step 7' press ctrl+z
expect 'saved .*after.csv' save_as after.csv
cmp -s before.csv after.csv || fail "the run has come back changed"
quit

rm -r state
start cube --bodies 50 --steps 7 "${small[@]}"
await said 'reached its end'
press period
expect 'saved .*eight.csv' save_as eight.csv
quit
start figure8 --steps 0 "${small[@]}"
await said 'Ctrl.Z brings back cube at step 8'
expect 'brought back cube at step 8' click 312 154
quit

rm -r state
start LOCKSTEP_AUTOSAVE=0.2 figure8 --steps 0 "${small[@]}"
await said 'reached its end'
expect 'set a keyframe' press n
await compgen -G 'state/lockstep/*/figure8-played.toml' >/dev/null
quit
start last "${small[@]}"
expect_line 'keyframe'
quit

rm -r state
start LOCKSTEP_AUTOSAVE=0.01 plummer --bodies 50 "${small[@]}"
await compgen -G 'state/lockstep/*/about.txt' >/dev/null
kill -KILL "$app"
ends_with_status 137 2>/dev/null
start last "${small[@]}"
title_matches 'plummer.hdf5 on' || fail "the title is $(title)"

# Reading a pipe that nobody writes to holds the worker as a GPU's kernel would.
mkfifo pipe.csv
open_file pipe.csv
await title_matches working
quit
said 'cannot be cut short' || fail "the worker was not held, so nothing was tested"
