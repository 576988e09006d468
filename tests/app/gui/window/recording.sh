# shellcheck shell=bash
# Screenshots and videos at a chosen size, and what becomes of them when ffmpeg fails.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

scene=(plummer --bodies 300 --size 640x400)
pause() {
  press space
  await title_matches paused
}

# Paused, a recording takes its first picture and then one for each step.
start "${scene[@]}" --capture-size 641x481 --video-format webm --fps 24 --capture-panels off
pause
press F10
await title_matches recording
press period
copy_line
expect 'saved lockstep-0001.webm' press F10
expect_probe codec_name,width,height,r_frame_rate,nb_read_frames lockstep-0001.webm vp9,64[12],48[12],24/1,2
expect_greys lockstep-0001.webm 40:40:0:0 'mean < 15'
expect_greys lockstep-0001.webm 200:200:220:140 'top > 120'

echo precious >lockstep-0001.png
press F12
expect 'saved lockstep-0003.png' press F12
[[ $(cat lockstep-0001.png) == precious ]] || fail "a screenshot was written over"
expect_probe width,height lockstep-0002.png 641,481
cmp -s lockstep-0002.png lockstep-0003.png || fail "the picture changed while paused"
quit

# Ctrl-C while recording, with the panels.
start "${scene[@]}"
expect 'kernel ' press F10 k
kill -INT "$app"
ends_with_status 0
frames=$(sed -n 's/.*saved lockstep-0001.mp4, \([0-9]*\) frame.*/\1/p' log)
expect_probe codec_name,width,height,nb_read_frames lockstep-0001.mp4 "h264,640,400,$frames"
expect_greys lockstep-0001.mp4 280:200:0:0 'top > 180 && mean > 18'

# One picture a frame, though a frame takes many redraws' time.
"$program" plummer --bodies 3000 --backend cpu --kernel serial --substeps 8 --size 320x200 --frames 3 --video slow.mp4 2>log
expect_probe nb_read_frames slow.mp4 3

start PATH=/nowhere "${scene[@]}"
expect 'ffmpeg.*PNG frames' press F10
expect 'kernel ' press F9 k
expect 'saved frames-0001/frame-000000.png' press F9
expect_probe width,height frames-0001/frame-000000.png 640,400
quit

mkdir bin
printf '#!/bin/sh\nhead -c 2000000 >/dev/null\necho "the disk is on fire" >&2\nexit 1\n' >bin/ffmpeg
chmod +x bin/ffmpeg
start "PATH=$folder/bin:$PATH" "${scene[@]}" --video lost.mp4
await said 'the disk is on fire.*PNG frames'
await eval '! title_matches recording'
pause
press ctrl+q
ends_with_status 1
[[ ! -e lost.mp4 ]] || fail "a broken video was left behind"
