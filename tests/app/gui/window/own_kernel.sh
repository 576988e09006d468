# shellcheck shell=bash
# A kernel is dropped on the window. A wrong version of it is run on purpose, and that is undone.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

mine=mine.$(kernel_ending)
"$program" new "$mine" --from tiled 2>/dev/null
start "LD_PRELOAD=${LOCKSTEP_GLFW_SPY:?must name the library of glfw_spy.cpp}" galaxies --bodies 300 \
  --size 1280x720 --supersample 1
expect "$mine is running" ln -s "$mine" drop

expect 'repel' sed -i 's/strength = /&-/' "$mine"
look refused
expect "$mine@2 is running" click 400 396
look wrong
press ctrl+z
await title_matches ", $mine(,| |\$)"
look undone
quit
