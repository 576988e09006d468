# shellcheck shell=bash
# Opening and saving from the window, with awkward names, bad files and a series.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

mkdir 'a folder'
odd='-it'\''s "100%s" ##1'
start plummer --bodies 200 --steps 3 --size 800x520
await title_matches paused
expect 'color speed' press o
point_at 600 100
drag 1 40 10

for ending in csv tipsy hdf5; do
  expect "saved .*$ending" save_as "a folder/$odd.$ending"
  "$program" info "a folder/$odd.$ending" --json | grep -q '"bodies": 200' || fail "the $ending file has no 200 bodies"
done

# It asks before it writes over a file, and Escape leaves that as it was.
echo precious >kept.csv
save_as kept.csv
press Escape
copy_line
[[ $(cat kept.csv) == precious ]] || fail "kept.csv was replaced unasked"
save_as kept.csv
expect 'saved .*kept.csv' press Return
cmp -s kept.csv "a folder/$odd.csv" || fail "kept.csv was not replaced"

# The copied command and the saved scene both give the window's own picture.
expect 'saved .*mine.toml' save_as mine.toml
copy_line
draw=(--steps 3 --size 320x200 --supersample 1 --screenshot)
eval "\"\$program\" run ${line#lockstep } \"\${draw[@]}\" line.png" >/dev/null 2>&1 || fail "this does not run: $line"
"$program" run mine.toml "${draw[@]}" scene.png >/dev/null 2>&1 || fail "the saved scene does not run"
"$program" run plummer --bodies 200 "${draw[@]}" plain.png >/dev/null 2>&1
cmp -s line.png scene.png || fail "the command line and the scene give different pictures"
! cmp -s plain.png scene.png || fail "the saved scene has lost its look"

# What cannot be opened leaves the scene as it is.
echo 'x,y' >bad.csv
expect 'bad.csv' open_file bad.csv
printf 'version = 1\nbase = "pile"\n[options]\nbodies = 134217728\nprecision = "double"\nbackend = "cpu"\n' >huge.toml
expect 'would take [0-9.]+ [GT]B, but .* [0-9.]+ [MGT]B' open_file huge.toml
title_matches 'plummer on' || fail "the scene was lost"

# Enter goes into a folder.
open_file 'a folder'
write "$odd.hdf5"
press Return
await eval "[[ \$(title) == *\"\$odd.hdf5 on\"* ]]"

# A series: its keys, its slider, and a checkpoint of the snapshot shown.
mkdir series
"$program" run plummer --bodies 200 --steps 40 --every 10 --out series/s.hdf5 >/dev/null 2>&1
open_file ../series/s-000000.hdf5
await title_matches s-000000.hdf5
press Right
await title_matches 's-000010.hdf5 .*paused'
quit
grep -A2 recent_files config/lockstep/window.json | grep -q "$folder/series/s-000000.hdf5" ||
  fail "the last file is not the first of the recent ones"

# An FCLIB problem opens on its solver comparison, and a bad one is refused before there is a window.
"$program" run pile --bodies 12 --steps 0 --fclib problem.hdf5 >/dev/null 2>&1
head -c 2000 problem.hdf5 >short.hdf5
status=0
DISPLAY='' "$program" short.hdf5 2>log || status=$?
((status == 2)) || fail "a bad problem gave status $status"
start problem.hdf5 --size 640x400 --tol 1e-3
await said '--tol is of the pile'
await said 'compared solvers on problem.hdf5: jor .* accelerated'
title_matches '^Lockstep: problem.hdf5 on' || fail "the title does not name the problem"
expect 'compared solvers on problem.hdf5' press s
expect_line '^lockstep [^ ]*/problem.hdf5$'
expect 'that is for a scene' press ctrl+s
press space
await title_matches '^Lockstep: pile on'
quit

start series --size 1000x640
click 835 378
await title_matches s-000040.hdf5
expect 'saved checkpoint-0001.hdf5, at step 40' press F5
quit

# Gas is shown, and waits for the user's answer.
printf 'type,mass,x,y,z\n0,1,0,0,0\n0,1,1,0,0\n1,1,0,1,0\n' >gas.csv
start gas.csv --size 1000x640 --softening 0.1
await title_matches paused
expect 'give --gas collisionless' press space
press Escape
copy_line
click 140 589
await eval '! title_matches paused'
expect_line '--gas collisionless'
quit
