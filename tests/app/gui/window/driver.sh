# shellcheck shell=bash
# What the window's cases share. They wait on its title, its messages and its files, and never on
# the clock. The window takes keys and clicks in their order, however quickly they come.

program=$1
folder=$(mktemp -d)
cd "$folder" || exit
export XDG_CONFIG_HOME=$folder/config XDG_STATE_HOME=$folder/state
unset WAYLAND_DISPLAY XDG_SESSION_TYPE LOCKSTEP_AUTOSAVE
app=
trap '[[ -z $app ]] || kill -KILL "$app" 2>/dev/null; rm -rf "$folder"' EXIT

# The ending of a kernel of the user's own: cu where there is a GPU.
kernel_ending() {
  if "$program" run cube --backend cuda --bodies 10 --steps 1 >/dev/null 2>&1; then echo cu; else echo cpp; fi
}

fail() {
  echo "FAILED: $*"
  cat log
  exit 1
}

await() {
  local patience=$((SECONDS + 60))
  while ((SECONDS < patience)); do
    "$@" && return
    kill -0 "$app" 2>/dev/null || "$@" || fail "the program ended while waiting for: $*"
    sleep 0.03
  done
  fail "timed out on: $* (the title is '$(title)')"
}

title() { xdotool getwindowname "$window"; }
title_matches() { [[ $(title) =~ $1 ]]; }
find_window() { window=$(xdotool search --onlyvisible --name '^Lockstep: ' 2>/dev/null); }
window_size() { xdotool getwindowgeometry "$window" | awk '/Geometry/ { print $2 }'; }

# Any NAME=VALUE before the arguments goes into the program's environment alone.
start() {
  local environment=()
  while [[ ${1:-} == *=* ]]; do
    environment+=("$1")
    shift
  done
  xdotool mousemove 0 0
  env "${environment[@]}" "$program" "$@" >out 2>log &
  app=$!
  await find_window
  xdotool windowfocus --sync "$window"
}

ends_with_status() {
  local status=0
  wait "$app" || status=$?
  app=
  ((status == $1)) || fail "the program exited with status $status"
}

quit() {
  press ctrl+q
  ends_with_status 0
}

press() { xdotool key --delay 1 "$@"; }
write() { xdotool type --delay 1 -- "$1"; }
point_at() { xdotool mousemove --window "$window" "$1" "$2"; }
click() { xdotool mousemove --window "$window" "$1" "$2" mousedown 1 mouseup 1; }
drag() { xdotool mousedown "$1" mousemove_relative -- "$2" "$3" mouseup "$1"; }

said() { grep -qE -- "$1" log; }
times_said() { grep -cE -- "$1" log || true; }
said_more_than() { (($(times_said "$2") > $1)); }

# Runs the command, and waits for one more message that matches.
expect() {
  local pattern=$1 before
  shift
  before=$(times_said "$pattern")
  "$@"
  await said_more_than "$before" "$pattern"
}

# Sets $line to the command line of what the window shows.
copy_line() {
  expect 'copied: ' press ctrl+c
  line=$(sed -n 's/^lockstep: copied: //p' log | tail -1)
}
line_matches() { copy_line && [[ $line =~ $1 ]]; }
expect_line() { line_matches "$1" || fail "the command line lacks '$1': $line"; }

in_dialog() {
  press "$1"
  write "$2"
  press Return
}
open_file() { in_dialog ctrl+o "$1"; }
save_as() { in_dialog ctrl+s "$1"; }

# Takes a screenshot, and gives it this name.
screenshot() {
  expect 'saved lockstep-[0-9]+\.png' press F12
  mv "$(grep -oE 'lockstep-[0-9]+\.png' log | tail -1)" "$1"
}

# Keeps a screenshot in the folder that LOCKSTEP_PICTURES names, for a person to look at.
look() {
  screenshot "$1.png"
  [[ -z ${LOCKSTEP_PICTURES:-} ]] || cp "$1.png" "$LOCKSTEP_PICTURES"
}

# The brightest and the mean grey of a region, W:H:X:Y, in the last picture of a file.
greys() {
  ffmpeg -v error -i "$1" -vf "crop=$2,format=gray,reverse" -frames:v 1 -f rawvideo - | od -An -v -tu1 |
    awk '{ for (i = 1; i <= NF; ++i) { if ($i > top) top = $i; sum += $i; ++n } } END { print top, int(sum / n) }'
}

expect_greys() {
  local top mean
  read -r top mean < <(greys "$1" "$2")
  (($3)) || fail "$1 at $2 has a brightest grey of $top and a mean of $mean, which is not $3"
}

probe() { ffprobe -v error -count_frames -show_entries "stream=$1" -of csv=p=0 "$2"; }
expect_probe() { [[ $(probe "$1" "$2") =~ ^$3$ ]] || fail "$2 has $1 of $(probe "$1" "$2"), not $3"; }
