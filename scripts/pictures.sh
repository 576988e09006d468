#!/usr/bin/env bash
# Makes the pictures of the README and of the scenes, with build/lockstep. It needs a GPU.
set -euo pipefail

root=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/..
PATH=$root/build:$PATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export XDG_STATE_HOME=$folder/state

# Into docs/images/NAME.jpg, from the PNG files of a pattern, laid out as COLUMNSxROWS.
publish() {
  ffmpeg -v error -y -f image2 -pattern_type glob -i "$2" -vf "tile=$3:padding=4" -frames:v 1 -pix_fmt yuvj444p -q:v 3 \
    "$root/docs/images/$1.jpg"
}

# The pointer starts in the middle of the screen, and must not bring up a tooltip.
in_window() { __GLX_VENDOR_LIBRARY_NAME=nvidia xvfb-run -a -s '-screen 0 4000x2400x24' lockstep "$@"; }

lockstep run galaxies --bodies 4000000 --until 22 --camera=-70,40,25 --size 2000x1000 --screenshot merger.png
publish merger merger.png 1x1

lockstep run solar --bodies 100000 --until 1.6 --orbits on --camera=-60,40,9 --size 1000x750 --screenshot pair-1.png
lockstep run hourglass --bodies 40000 --until 1.6 --color speed --cut near --size 1000x750 --screenshot pair-2.png
publish solar-and-hourglass 'pair-*.png' 2x1

in_window galaxies --bodies 200000 --dt 0.04 --frames 540 --kernel tensor --at 460:kernel=tree --camera=-70,40,24 \
  --size 1600x900 --screenshot window.png
publish window window.png 1x1

lockstep run galaxies --bodies 131072 --dt 0.04 --until 16 --kernel tree --out meeting.hdf5
in_window meeting.hdf5 --kernel naive --at 30:kernel=tiled --at 60:kernel=tensor --at 90:kernel=tree --frames 120 \
  --camera=-70,40,22 --caption on --vsync off --size 1280x720 --video switch.png
ffmpeg -v error -y -r 15 -i switch-%06d.png -vf scale=960:-1 -c:v libwebp_anim -q:v 60 -loop 0 "$root/docs/images/switch.webp"

lockstep run galaxies --bodies 500000 --until 22 --kernel tree --versus theta=1 --camera=-70,40,30 --size 1600x700 \
  --screenshot versus.png
publish versus versus.png 1x1

lockstep run cluster --until 20 --color step --size 640x400 --screenshot gravity-1.png
lockstep run stream --until 3Gyr --size 640x400 --screenshot gravity-2.png
lockstep run kirkwood --until 10000 --size 640x400 --screenshot gravity-3.png
lockstep run planetesimals --until 100 --size 640x400 --screenshot gravity-4.png
publish time-scales 'gravity-*.png' 2x2

place=0
for scene in pile:0.2 avalanche:0.5 hourglass:1.2 drum:2 pyramid:1.6 dominoes:2.5 cradle:0.1 billiards:0.5 rubble:3; do
  lockstep run "${scene%:*}" --until "${scene#*:}" --size 480x320 --scales off --screenshot "scene-$((++place)).png"
done
publish scenes 'scene-*.png' 3x3

place=0
for scene in heap:8 conveyor:3 shear:1.2 arch:1.7 chain:3; do
  lockstep run "${scene%:*}" --until "${scene#*:}" --size 400x320 --scales off --screenshot "machine-$((++place)).png"
done
publish machines 'machine-*.png' 5x1
