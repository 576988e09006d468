# shellcheck shell=bash
# Dense displays, large screenshots, an old driver, Wayland, a minimised window, and one at rest.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

scene=(plummer --bodies 300 --steps 1 --supersample 1)

# The steepest step between two neighbouring pixels in the heading "Variants", at this scale. Text
# that was enlarged from a smaller picture has none steeper than its contrast over the scale.
expect_sharp() {
  local steepest
  steepest=$(ffmpeg -v error -i "$1" -vf "crop=70*$2:16*$2:10*$2:86*$2,format=gray" -f rawvideo - | od -An -v -tu1 |
    awk '{ for (i = 1; i <= NF; ++i) { if (n++ && $i - last > most) most = $i - last; last = $i } } END { print most + 0 }')
  ((steepest > 150)) || fail "the text in $1 is blurred: its steepest step is $steepest"
}

# The scene's "t =", over the scale bar, lies this high only if its letters have the panels' size.
expect_large_lettering() { expect_greys "$1" "40*$2:3*$2:306*$2:266*$2" 'top > 180'; }

for dpi in 144 192; do
  xprop -root -f RESOURCE_MANAGER 8s -set RESOURCE_MANAGER "Xft.dpi: $dpi"
  start "${scene[@]}" --size 960x600
  screenshot dense.png
  expect_probe width,height dense.png $((10 * dpi)),$((600 * dpi / 96))
  expect_sharp dense.png $dpi/96
  expect_large_lettering dense.png $dpi/96
  quit
  grep -q '"size": "960x600"' config/lockstep/window.json || fail "the stored size has been scaled"
done
xprop -root -remove RESOURCE_MANAGER

start "${scene[@]}" --size 640x400 --capture-size 2560x1600
[[ $(xprop -id "$window" WM_CLASS) == *'"lockstep", "lockstep"' ]] || fail "a desktop would not know the window"
screenshot large.png
expect_probe width,height large.png 2560,1600
expect_sharp large.png 4
quit

# Softpipe has OpenGL 3.3.
if "$program" doctor | grep -q '^window.*llvmpipe'; then
  GALLIUM_DRIVER=softpipe "$program" "${scene[@]}" --size 160x100 --frames 1 2>log || fail "an old driver kept the window shut"
  said "software renderer draws.*llvmpipe" || fail "it did not say that it fell back"
else
  echo "Skipped the old driver: a GPU draws here, and Mesa's variables cannot hold its driver back."
fi

if [[ -z ${LOCKSTEP_GLFW_SPY:-} ]]; then
  echo "Skipped resting and minimising: LOCKSTEP_GLFW_SPY does not name the library of glfw_spy.cpp."
  exit
fi
WAYLAND_DISPLAY=none LD_PRELOAD=$LOCKSTEP_GLFW_SPY "$program" plummer --bodies 30 --size 160x100 --frames 4 \
  --at 1:vsync=off --at 2:vsync=on --substeps 1 >out 2>log
[[ $(grep swaps out) == 'swaps do not wait' ]] || fail "under Wayland a hidden window would block: $(grep swaps out)"

rests() { [[ $(tail -5 out | xargs) == 'wait wait wait wait wait' ]]; }
start "LD_PRELOAD=$LOCKSTEP_GLFW_SPY" "${scene[@]}" --size 640x400
point_at 100 25
await rests
{ grep -qx swap out && grep -qx 'swaps wait' out; } || fail "the spy saw no picture that waits for the display"

press F10
await title_matches recording
xdotool windowsize --sync "$window" 1 1
await grep -q minimized out
expect 'reached its end' press r
screenshot minimized.png
expect_probe width,height minimized.png 640,400
expect_greys minimized.png 280:200:0:0 'top > 180'
xdotool windowsize --sync "$window" 500 300
screenshot restored.png
expect_probe width,height restored.png 500,300
quit
expect_probe width,height,nb_read_frames lockstep-0001.mp4 '640,400,([2-9]|[0-9]{2,})'
