# shellcheck shell=bash
# Fields that are left without Enter, hidden panels, and windows with little room.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

# The window as the user sees it, which a screenshot without the panels is not.
grab() { ffmpeg -v error -y -f x11grab -draw_mouse 0 -window_id "$window" -i "$DISPLAY" -frames:v 1 "$1"; }
shows() {
  local top mean
  grab seen.png
  read -r top mean < <(greys seen.png "$1")
  (($2))
}

start cube --bodies 50 --backend cpu --steps 1 --size 800x600 --supersample 1
await title_matches paused
dt=(200 342)
click "${dt[@]}"
write 0.125
click 200 369
write 7
press F3
expect_line '--dt 0.125'
expect_line '--substeps 7'
press F2
click "${dt[@]}"
write 0.5
press Escape
expect_line '--dt 0.125'

press Tab k
await shows 40:20:745:14 'top > 180'
press F10
await shows 40:20:745:44 'top > 180'
screenshot bare.png
expect_greys bare.png 40:50:745:14 'top < 100'
quit

# In so small a window the slider has a middle, and the list of keys its last row and column.
"$program" run plummer --bodies 100 --steps 4 --every 1 --out s.hdf5 >/dev/null 2>&1
rm -r config
start s-000000.hdf5 --size 800x600 --supersample 1
click 541 338
await title_matches s-000002.hdf5
press F1
await shows 12:12:531:470 'top > 180'
press F1

# Each radius has its share written on it, the first at the lower left and the last at the upper right.
press 8
await shows 24:12:690:465 'top > 120'
await shows 24:12:755:411 'top > 120'

# The solvers' names have no room side by side, and so the last lies at the foot.
click 100 25
# The list of scenes is taller than this window, and so starts at its top.
click 100 "$("$program" list | awk '$1 == "cradle" { print 21 * NR - 32 }')"
await title_matches 'cradle on'
expect 'compared each solver' press c
await shows 70:12:458:530 'top > 180 && mean < 90'
quit
