# shellcheck shell=bash
# Variants switch by key and by click, and the instruments and outputs follow them.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

# Presses the key once for each name, and each name must then come up.
cycle() {
  local key=$1 name
  shift
  for name; do
    press "$key"
    await title_matches ", $name(,| |\$)"
  done
}

start galaxies --bodies 1000 --size 1000x640 --supersample 1 --timings times.csv --trace trace.json --json
if title_matches 'on cuda'; then
  until title_matches symmetric; do
    before=$(title)
    press k
    await eval "[[ \$(title) != '$before' ]]"
  done
  cycle k tensor general tree pingpong racy roundtrip naive soa tiled unrolled blocked symmetric
  cycle y grid device stream event graph
  cycle shift+k blocked
  kernels="blocked general naive pingpong racy roundtrip soa symmetric tensor tiled tree unrolled"
else
  (($(times_said 'running on the CPU, because') == 1)) || fail "it should say once why it is on the CPU"
  cycle k tree pingpong racy serial openmp simd
  cycle shift+k openmp
  expect 'no sync to switch' press y
  press Escape
  kernels="openmp pingpong racy serial simd tree"
fi

press space
await title_matches paused
screenshot whole.png
expect_greys whole.png 600:260:340:50 'top > 200 && mean < 60'
expect_greys whole.png 280:300:0:0 'top > 180 && mean > 20'

# An error has a red card at the foot of the side panel, and Tab clears it with the panels.
card=4:20:8:575
expect_greys whole.png $card 'mean < 27'
expect 'no solver to switch' press l
screenshot error.png
expect_greys error.png $card 'mean > 36'
press Tab
screenshot bare.png
expect_greys bare.png 100:100:0:0 'mean < 15'
expect_greys bare.png 280:40:710:20 'mean < 15'
press Tab

# Each tab draws something, and no two the same.
expect 'compared each kernel' press c
for tab in 1 2 3 4 5 6 7 8; do
  press $tab
  screenshot tab.png
  ffmpeg -v error -i tab.png -vf crop=690:170:298:436 -f md5 - >>tabs.md5
  expect_greys tab.png 690:170:298:436 'top > 120'
done
(($(sort -u tabs.md5 | wc -l) == 8)) || fail "some tabs look the same"

# The first field of the Capture page, with a wrong value, all quicker than a frame.
press F4
click 170 118
write 0
expect 'capture-size must be like' press Return
press F2 space

# The scene picker, whose rows are those of the list. Escape closes it, or the next click would.
click 100 25
press Escape
click 100 25
click 100 "$("$program" list | awk '$1 == "pile" { print 10 + 21 * NR }')"
await title_matches 'pile on'
newton=newton
! title_matches 'on cuda' || newton=
cycle l apgd $newton jor sor sor-relaxed jor-sparse sor-colored accelerated
screenshot pile.png
expect 'compared solvers on step' press x v s
screenshot chains.png
expect 'saved contacts-0001.csv' press e
kill -TERM "$app"
ends_with_status 0

# The force chains have replaced the brighter bodies, and the comparison's plot has curves in it.
read -r _ bodies < <(greys pile.png 120:100:584:130)
((bodies > 70)) || fail "the pile has a mean grey of only $bodies"
expect_greys chains.png 120:100:584:130 "top > 120 && mean < $bodies - 10"
expect_greys chains.png 100:100:870:460 'top > 150'
for lane in 'host: drawing' 'host: steps' OpenGL; do
  grep -qF "\"name\":\"$lane\"" trace.json || fail "the trace has no lane for $lane"
done
timed() { tail -n +2 times.csv | cut -d, -f"$1" | grep -vx none | LC_ALL=C sort -u | xargs; }
[[ $(timed 4) == "$kernels" ]] || fail "frames were timed for the kernels $(timed 4)"
[[ $(timed 6) == "accelerated apgd jor jor-sparse ${newton:+newton }sor sor-colored sor-relaxed" ]] || fail "frames were timed for the solvers $(timed 6)"
grep -qE '"bodies": (201|1001),' out || fail "no ball was thrown"
grep -q '"solver": "accelerated"' out || fail "the summary is $(cat out)"
