# shellcheck shell=bash
# Random keys, scenes, clicks and sizes. The window must answer to the end, refuse only what does not
# apply, and exit well. LOCKSTEP_SOAK_ACTIONS gives their number, and LOCKSTEP_SOAK_SEED their order.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

actions=${LOCKSTEP_SOAK_ACTIONS:-12}
RANDOM=${LOCKSTEP_SOAK_SEED:-1}

# None of them writes a file, opens a dialog or quits.
keys=(k k y y l l shift+k shift+y shift+l u b space period r x t a Home g w o d z v c s
  Tab F1 F2 F3 F4 1 2 3 4 5 6 7 8 i f m Escape ctrl+z Return h h Left Right Delete ctrl+d ctrl+shift+z n q)
scenes=(galaxies plummer cube solar figure8 pile hourglass drum pyramid rubble)

# Small, so that no key leads to minutes of work.
for scene in "${scenes[@]}"; do
  printf 'version = 1\nbase = "%s"\n' "$scene" >"$scene.toml"
  [[ $scene =~ figure8|pyramid ]] || printf '[options]\nbodies = 200\n' >>"$scene.toml"
done

# What the window may say. Anything else is a fault.
expected=(
  '^copied: ' '^(running on the CPU|copying positions), because ' '^Variants are back at auto: '
  '^(kernel|sync|solver|reduce|block-size|color|dark-matter|cut|show) [-a-z0-9]+: '
  '^(compared each|compared solvers on) ' '^waiting for the step to end' '^Ctrl\+Z brings back ' '^cancelled, and paused '
  '^brought back ' '^there is no kept run'
  '^there is no [-a-z]+ to (switch|follow): ' '^no other [-a-z]+ can run: ' '^this scene has no solid bodies'
  '^nothing in this scene turns' '^step [0-9]+ has no contacts to compare' '^the last turn has not ended'
  '^(a new run begins|went back to|the list of scenes has|undid|did|there is no edit to|nothing is selected|set a keyframe|this run has too many edits)'
  '^(copy|remove|change|hold|add)=.*(fixed body|no body has the id)' '^all bodies attract' '^auto-camera o'
  '^something moves further in a step than it is thick'
)

act() {
  case $((RANDOM % 12)) in
    0) open_scene "${scenes[RANDOM % ${#scenes[@]}]}.toml" ;;
    1) xdotool windowsize "$window" $((16 + RANDOM % 1100)) $((16 + RANDOM % 700)) ;;
    2) point_in_scene && drag $((1 + 2 * (RANDOM % 2))) $((-(RANDOM % 3) * 9)) $((RANDOM % 2 * 9)) ;;
    *) press "${keys[RANDOM % ${#keys[@]}]}" ;;
  esac
}

open_scene() {
  open_file "$folder/$1"
  await title_matches "$1 on"
}

# This point is the scene's at any size, unless a sheet covers it.
point_in_scene() {
  local size
  size=$(window_size)
  point_at $((${size%x*} * 7 / 10)) $((${size#*x} / 5))
}

check() {
  copy_line
  local unexpected
  unexpected=$(sed 's/^lockstep: //' log | grep -vE -f <(printf '%s\n' "${expected[@]}") | sort -u) || true
  [[ -z $unexpected ]] || fail "by action $1 the window has said: $unexpected"
}

start plummer.toml --size 640x400
for ((taken = 1; taken <= actions; ++taken)); do
  act
  ((taken % 10 != 0)) || check $taken
  ((taken % 500 != 0)) || echo "After $taken actions it takes $(($(ps -o rss= -p "$app") / 1024)) MB."
done
check "$actions"
quit
