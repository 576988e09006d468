# shellcheck shell=bash
# --out keeps the run that the window opened with, and a hang-up saves it.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

holds() { "$program" info "$1" --json | grep -q "$2" || fail "$1 lacks $2"; }

"$program" run plummer --bodies 50 --steps 5 --out long.hdf5 >/dev/null 2>&1
printf 'base = "figure8"\n' >other.toml
start long.hdf5 --out long.hdf5 --steps 3 --size 640x400
await title_matches paused
expect 'saved long.hdf5, at step 8' open_file other.toml
await title_matches other.toml
quit
holds long.hdf5 '"bodies": 50'

start --default-signal=HUP long.hdf5 --out long.hdf5 --steps 2 --size 640x400
await title_matches paused
kill -HUP "$app"
ends_with_status 0
holds long.hdf5 '"steps": 10'

# A scene may replace its own file after the window has written it.
printf 'base = "cube"\n[options]\nbodies = 9\nsteps = 2\nout = "own.hdf5"\n' >own.toml
start own.toml --size 640x400
await title_matches paused
quit
"$program" run own.toml >/dev/null 2>log || fail "the scene could not be run again"
