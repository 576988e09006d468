# shellcheck shell=bash
# The mouse moves the camera and picks bodies, and the look outlasts a restart.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

# Sets $place to the camera's azimuth, elevation, distance and target.
read_camera() {
  expect_line '--camera[ =]([^ ]+)'
  IFS=, read -ra place <<<"${BASH_REMATCH[1]}"
}
holds() { awk "BEGIN { exit !($1) }" || fail "it is not so that $1"; }

cat >balls.toml <<'SCENE'
version = 1
sphere = [
  { position = [0, 30, 0], radius = 1 },
  { position = [0, 0, 0], radius = 3 },
]
[options]
camera = "0,10,20,0,0,0"
steps = 1
[world]
gravity = [0, 0, 0]
density = 1
SCENE
start balls.toml --size 640x400 --supersample 1
await title_matches paused
press Tab
expect 'no body to follow' press g
press Escape

# A click inspects the ball in the middle, and G follows it or lets it go.
click 320 200
press g
expect_line '--follow 1( |$)'
press g
! line_matches --follow || fail "G did not let go: $line"
# A click on nothing ends the inspection, and a drag does not begin one.
click 20 20
point_at 320 200
drag 1 30 0
expect 'no body to follow' press g
press Escape
xdotool mousemove --window "$window" 320 200 click --repeat 2 --delay 1 1
await line_matches '--follow 1( |$)'
press g

read_camera
holds "${place[0]} < -5 && ${place[1]} == 10 && ${place[2]} == 20"
xdotool click 4
read_camera
holds "${place[2]} < 19.5"
drag 3 0 40
read_camera
holds "${place[5]} > 0.5"
press a
read_camera
holds "${place[4]} > 5 && ${place[2]} > 25"
press Home
! line_matches --camera || fail "Home did not bring back the scene's camera: $line"

# A file is read anew at a restart. The scene's own look goes with it, and the user's stays.
drag 1 0 40
expect 'color speed' press o
expect 'dark-matter off' press d
copy_line
before=$line
expect 'reached its end' press r
copy_line
[[ $line == "$before" ]] || fail "a restart turned '$before' into '$line'"
open_file "$(realpath balls.toml)"
await eval '! line_matches --color'
expect_line '--dark-matter off'
quit

# Another number of bodies keeps the look, unless that follows a body which is then gone.
set_bodies() {
  click 200 315
  write "$1"
  press Return
  await line_matches "--bodies $1 "
}
start plummer --bodies 300 --backend cpu --follow 150 --size 640x400
expect 'cut near' press z
read_camera
distance=${place[2]}
set_bodies 200
expect_line '--cut near .*--follow 150'
set_bodies 100
said 'no body with id 150' || fail "nothing was said of the body that is gone"
expect_line '--cut near'
read_camera
holds "(${place[2]} - $distance) ^ 2 < 1e-6"

# The clipboard has the command line too.
press Escape
click 200 315
expect "bodies must be .*'lockstep plummer --backend cpu" press ctrl+v Return

# A slider follows a drag to its end, and a right click resets it.
press Escape F3
point_at 170 147
drag 1 100 0
expect_line '--exposure 4( |$)'
xdotool mousemove --window "$window" 170 147 click 3
! line_matches --exposure || fail "a right click left $line"
quit
