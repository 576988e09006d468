# shellcheck shell=bash
# A series plays, keyframes are set and saved, and `lockstep film` follows them.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

mkdir series
"$program" run collapse --bodies 300 --steps 40 --every 20 --out series/run.hdf5 >/dev/null 2>&1

set_option() {
  press ctrl+f
  write "$1"
  press Return
}

start series --size 900x600 --supersample 1
set_option 'title It begins'
expect 'set a keyframe' press n
set_option 'speed 4'
press p
await title_matches playing
await title_matches 'run-000040.hdf5.*\(paused\)$'
set_option 'camera 100,10,9'
set_option 'speed 1'
expect 'set a keyframe' press n F4
look keyframes
expect 'saved .*film.toml' save_as film.toml
quit

[[ $(grep -c '^\[\[keyframe\]\]' film.toml) == 2 ]] || fail "the scene lacks two keyframes: $(cat film.toml)"
"$program" film film.toml --video each.mp4 --size 320x200 >/dev/null
expect_probe nb_read_frames each.mp4 3
"$program" film film.toml --video smooth.png --frames 5 --size 320x200 --scales off --color speed >/dev/null
[[ $(md5sum smooth-*.png | cut -c1-32 | sort -u | wc -l) == 5 ]] || fail "the film has no 5 different pictures"
expect_greys smooth-000004.png 60:14:130:156 'top > 200'
"$program" film series --video slow.mp4 --speed 0.25 --size 64x64 >/dev/null
expect_probe nb_read_frames slow.mp4 9
if "$program" film plummer --video no.mp4 2>log; then fail "a scene was filmed as a series"; fi
said 'not one of a series' || fail "the refusal has no cause"
