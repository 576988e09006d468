#!/usr/bin/env bash
# Makes the gallery's pictures in assets/gallery, with build/lockstep.
set -euo pipefail

root=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/..
PATH=$root/build:$PATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export LOCKSTEP_AUTOSAVE=off

publish() {
  ffmpeg -v error -y -i "$1.png" -vf "${2:+$2,}scale=320:180:flags=lanczos" -pix_fmt yuvj444p -q:v 5 \
    "$root/assets/gallery/$1.jpg"
}

scene() {
  lockstep run "$1" --until "$2" "${@:3}" --size 640x360 --scales off --names off --screenshot "$1.png" >/dev/null
  publish "$1"
}

scene galaxies 22 --bodies 60000 --dt 0.04 --camera=-70,40,24
scene plummer 0 --bodies 30000
scene king 0 --bodies 30000 --color acceleration
scene cube 0 --bodies 30000
scene collapse 1.5 --bodies 10000 --color speed
scene disk 12 --bodies 60000 --dt 0.04 --camera=-70,55,12
scene solar 1.6 --bodies 3000 --camera=-60,40,9
scene kirkwood 10 --bodies 20000
scene planetesimals 2
scene cluster 1 --color speed
scene stream 1.5Gyr
scene figure8 5
scene pythagorean 9
scene planets 1 --twin off --kernel auto --block-size auto
for each in pile:0.2 avalanche:0.5 hourglass:1.2 drum:2 pyramid:1.6 dominoes:2.5 cradle:0.1 billiards:0.5 rubble:3 \
  heap:6 arch:1.7 conveyor:3 shear:1.2 chain:3; do
  scene "${each%:*}" "${each#*:}"
done

# A lesson has a part of one of the manual's pictures, or else the code that it opens with.
from_manual() {
  ffmpeg -v error -i "$root/docs/images/$2" "lesson-$1.png"
  publish "lesson-$1" "crop=$3"
}

from_code() {
  # shellcheck disable=SC2016
  xvfb-run -a -s '-screen 0 1400x900x24' bash -c '
    lockstep cube --bodies 100 --frames 400 --supersample 1 --screenshot "lesson-$1.png" 2>/dev/null &
    xdotool search --sync --onlyvisible --name "^Lockstep: " windowfocus --sync key ctrl+f type "$2"
    xdotool key Return
    wait' - "$1" "$2"
  publish "lesson-$1" crop=590:332:290:0
}

from_manual 1 compare.png 332:186:200:30
from_manual 2 kernel.png 332:186:480:30
from_manual 3 timeline-device.png 332:186:0:30
from_manual 4 race.jpg 780:438:390:20
from_code 5 Reductions
from_manual 6 contact.jpg 380:214:1010:616
from_code 7 'Tensor cores'
