# shellcheck shell=bash
# A naive kernel is edited into a tiled one while the galaxies run, and then broken in each way.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

ending=$(kernel_ending)
mine=mine.$ending
"$program" new "tiled.$ending" --from tiled 2>/dev/null
bodies=()
[[ $ending == cu ]] || bodies=(--bodies 1000)

runs() { title_matches ", $mine$1(,| |\$)" || fail "$mine$1 should run, but the title is '$(title)'"; }
tiled_with() { sed "$1" "tiled.$ending" >"$mine"; }
refused() {
  expect "$2" "${@:3}"
  runs @3
  look "$1"
}

start galaxies "${bodies[@]}" --size 1280x720 --supersample 1 --json
press F6
look built-in

# New kernel, and then naive.
click 780 20
expect "$mine is running" click 780 50
runs ''

# In the window's editor: an error, and then a version with one more line.
click 600 200
press ctrl+End
write 'int x = y;'
expect "$mine:[0-9]+: .*y" press ctrl+s
look error
press shift+Home
write '// k, y and space are no shortcuts here'
expect "$mine@2 is running" press ctrl+s
[[ $(tail -1 "$mine") == '// k, y and space are no shortcuts here' ]] || fail "the file ends in $(tail -1 "$mine")"
press Escape

# In another editor.
expect "$mine@3 is running, [0-9.]+ s after it was saved" tiled_with ''
runs @3
for view in 480 620 760; do
  click $view 52
  look view-$view
done
click 340 52

refused endless 'did not end within' tiled_with 's/for (int first = 0;/for (volatile int first = 0;/; s/first += [a-zA-Z.]*/first = first * 1/'
refused bounds 'out of bounds' tiled_with 's/accelerations\[/&100000000 + /'
refused nan 'gives NaN' tiled_with 's/(softeningSquared +/(/'
refused mass 'wrong mass' tiled_with 's/= \(source.w\|mass\[j\]\) \*/= /'
if [[ $ending == cu ]]; then
  refused past-end 'writes past the end' tiled_with 's/if (i < count) acc/acc/'
  refused last-tile 'drops the last tile' tiled_with 's/first < count/first + blockDim.x <= count/'
  refused barrier 'barrier is missing' tiled_with '/no thread is still/d'
else
  refused past-end 'writes past the end' tiled_with 's/accelerations\[4 \* i + 2\] += az/&; accelerations[4 * count] = 1/'
  refused last-tile 'drops the last tile' tiled_with 's/first < count/first + tileSize <= count/'
  refused barrier 'data race' tiled_with 's/omp for$/omp for nowait/'
fi

# Its versions are rows like any other, and each tab exports.
expect "compared each kernel.* $mine [0-9].* $mine@2 [0-9].* $mine@3 [0-9]" press c
look compare
expect 'saved compare-0001.csv and compare-0001.png' press ctrl+e
grep -q "^$mine@3,[0-9]" compare-0001.csv || fail "the table is $(cat compare-0001.csv)"
expect_probe width,height compare-0001.png 1920,1080
expect_greys compare-0001.png 1800:600:60:300 'top > 150'
press 5
expect 'saved kernel-0001.csv' press ctrl+e
grep -q "^$mine@2,[0-9]" kernel-0001.csv || fail "the roofline has $(cat kernel-0001.csv)"
look roofline
[[ -z ${LOCKSTEP_PICTURES:-} ]] || cp compare-0001.png log "$LOCKSTEP_PICTURES"

# What was typed and not saved outlasts the window.
click 600 200
write 'unsaved'
press Escape
quit
grep -q unsaved "mine-unsaved.$ending" || fail "the text that was not saved is lost"
grep -q "\"kernel\": \"$mine@3\"" out || fail "the summary is $(cat out)"
