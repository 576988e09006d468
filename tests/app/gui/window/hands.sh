# shellcheck shell=bash
# Grabbing, adding, launching, editing and undoing with the mouse, and the scene that repeats it.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

# The middle of the scene, in a window of 900 by 700.
middle=(594 208)

# The saved scene must give the very bodies that the window has.
expect_repeat() {
  press space
  await title_matches '\(paused\)$'
  expect 'saved .*window.csv' save_as window.csv
  expect 'saved .*played.toml' save_as played.toml
  "$program" run played.toml --out again.csv >/dev/null 2>&1
  cmp <(cut -d, -f1-8 window.csv) <(cut -d, -f1-8 again.csv) || fail "the saved scene does not repeat the run"
  mv played.toml "$1.toml"
  rm window.csv again.csv
}

saved() { grep -qE -- "$2" "$1.toml" || fail "$1.toml lacks $2: $(cat "$1.toml")"; }

cat >table.toml <<'END'
[world]
gravity = [0, 0, -9.81]
[[plane]]
point = [0, 0, 0]
normal = [0, 0, 1]
[[box]]
position = [0, 0, 0.5]
half_extents = [0.5, 0.5, 0.5]
mass = 10
END
start table.toml --size 900x700 --camera=-90,30,9,0,0,0.5 --supersample 1

# Ctrl makes a drag a grab on any page.
point_at "${middle[@]}"
xdotool keydown ctrl mousedown 1 mousemove_relative -- 20 -30 keyup ctrl
await line_matches ':hold=\{ body = 0'
xdotool mousemove_relative -- 30 -60
await line_matches 'hold.*hold'
look held
xdotool mouseup 1
expect_line ':release='
expect 'undid hold' press ctrl+z
line_matches ':hold' && fail "the drag was not undone: $line"
expect 'did hold again' press ctrl+shift+z

# The box is still selected. The Edit page has the Grab tool, and H takes the next.
press ctrl+d h h
point_at 420 300
xdotool mousedown 1 mousemove_relative -- 40 -50
look aiming
xdotool mouseup 1
press h
point_at 700 300
drag 1 -40 0
press h
click 750 330
press Delete
click 200 311
write ' 0.125'
press Return
look edit-page
expect_repeat solids
for edit in 'copy=\{ body = 0' 'add=\{ sphere.*velocity = \[[1-9]' 'stir=' 'remove=\{ body = 0' 'friction = 0.125'; do
  saved solids "$edit"
done
quit

# The window remembers the page. A galaxy is launched along the path that the drag shows.
start disk --bodies 400 --size 900x700 --supersample 1
press h
point_at 400 120
xdotool mousedown 1 mousemove_relative -- 70 -20
look launching
xdotool mouseup 1
expect_repeat stars
saved stars 'add=\{ system = \{ scene = \\"disk\\", bodies = 200'
quit

# An autosaved run does not last, so the scene gets its own copy.
start last --size 900x700
expect 'saved .*kept.toml' save_as kept.toml
quit
rm -r state
"$program" run kept.toml --steps 1 >/dev/null 2>&1 || fail "the scene has lost its base: $(cat kept.toml)"
