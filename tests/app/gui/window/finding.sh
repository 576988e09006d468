# shellcheck shell=bash
# The gallery, the search, the light theme, the tree's cells, the full screen and the defaults.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

find_and_take() {
  press ctrl+f
  write "$1"
  press "${@:2}" Return
}

has_size() { [[ $(window_size) == "$1" ]]; }

start cube --bodies 300 --size 1000x700 --supersample 1
press F8
look gallery
click 400 170
await title_matches 'Lockstep: plummer on'

press ctrl+f
write 'open fig'
look search
press Return
await title_matches 'figure8 on'
find_and_take 'open cube'
find_and_take 'bodies 500'
await line_matches 'bodies 500'
# An option that needs a value is completed, and waits for it.
find_and_take softening
write 0.25
press Return
for change in 'kernel tree' 'cells on' 'cell-slice z' 'cell-level=5' 'theme light'; do find_and_take "$change"; done
await line_matches 'cell-level 5'
for flag in 'softening 0.25' 'kernel tree' 'cell-slice z' 'theme light'; do expect_line "$flag"; done
look light
expect_greys light.png 280:600:0:0 'mean > 190'
expect_greys light.png 100:100:880:10 'mean > 220'

press F11
await has_size "$(xdotool getdisplaygeometry | tr ' ' x)"
press F11
await has_size 1000x700

expect 'all options are back' find_and_take 'reset to def'
line_matches 'theme|kernel|softening' && fail "the defaults are not back: $line"
find_and_take 'open cradle'
await title_matches 'cradle on'
find_and_take fricti
write 0.125
press KP_Enter
await line_matches 'change=\{ friction = 0.125'
find_and_take 'data race'
await title_matches 'plummer on cpu, openmp|planets on cuda'
quit
