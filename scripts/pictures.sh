#!/usr/bin/env bash
# Makes the pictures of the README and of docs/scenes.md, with build/lockstep.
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

lockstep run galaxies --bodies 150000 --dt 0.04 --until 22 --camera=-70,40,25 --size 1600x800 --screenshot merger.png
publish merger merger.png 1x1

lockstep run solar --bodies 4000 --until 1.6 --camera=-60,40,9 --size 800x600 --screenshot pair-1.png
lockstep run hourglass --bodies 6000 --until 1.6 --color speed --cut near --size 800x600 --screenshot pair-2.png
publish solar-and-hourglass 'pair-*.png' 2x1

xvfb-run -a -s '-screen 0 1400x900x24' \
  lockstep galaxies --bodies 20000 --dt 0.04 --frames 540 --at 460:kernel=tree --camera=-70,40,24 --screenshot window.png
publish window window.png 1x1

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
