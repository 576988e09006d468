# shellcheck shell=bash
# What the window remembers, and when it must not.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

file=config/lockstep/window.json
scene=(galaxies --bodies 300 --steps 1)
picture() { "$program" "${scene[@]}" --frames 2 --capture-panels off --supersample 1 --screenshot "$1" 2>log; }

picture first.png
[[ ! -e config ]] || fail "a scripted run has stored settings"

start "${scene[@]}" --size 640x400
expect 'dark-matter off' press d
xdotool windowsize --sync "$window" 700 450
press F3 3
quit
cp $file stored

start "${scene[@]}"
[[ $(window_size) == 700x450 ]] || fail "the window came back as $(window_size)"
expect_line '--dark-matter off'
quit
cmp -s $file stored || fail "the settings changed by themselves: $(cat $file)"
grep -q '"page": "view"' $file || fail "the page is not in $(cat $file)"
grep -q '"panel": "table"' $file || fail "the tab is not in $(cat $file)"

picture second.png
cmp -s first.png second.png || fail "stored settings changed a script's picture"

start "${scene[@]}" --size 600x380 --dark-matter on
[[ $(window_size) == 600x380 ]] || fail "--size gave $(window_size)"
! line_matches '--dark-matter off' || fail "a stored setting won over the command line"
quit

echo '{"version": 1, "panel": "solver"}' >$file
start "${scene[@]}" --size 600x380
quit
grep -q '"panel": "frames"' $file || fail "a scene with no contact opened on the solver's tab"

echo '{"version": 2, "size": "900x900"}' | tee stored >$file
start "${scene[@]}" --size 600x380
expect 'dark-matter off' press d
quit
(($(times_said 'window.json: it has version 2') == 1)) || fail "a newer file should get one message"
cmp -s $file stored || fail "a newer file was written over"
