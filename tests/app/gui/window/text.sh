# shellcheck shell=bash
# A name from a user's file stays text in the title, the panels and the picture, whatever its bytes.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

# Shows one body of this name, in a file of this name, with its card open.
picture_of() {
  printf 'mass,x,y,z,name\n1,0,0,0,"%s"\n' "$2" >"$1"
  start "./$1" --size 800x520 --steps 0 --supersample 1
  await title_matches paused
  click 544 118
  await has_settled "$3"
  shown=$(title)
  quit
}
# All but the instruments and the status line, which follow the clock and show no names.
digest() { ffmpeg -v error -i "$1" -vf crop=800:490:0:0,drawbox=288:280:512:210:black:t=fill -f md5 -; }
# The card opens a few frames after the click, and the panel above it then makes room.
has_settled() {
  screenshot earlier.png
  screenshot "$1"
  [[ $(digest earlier.png) == $(digest "$1") ]]
}

picture_of $'%s%n##\xe9t\xe9\n2' "%n##$(printf 'long%.0s' {1..10000})" odd.png
[[ $shown == 'Lockstep: %s%n##?t? 2 on '* ]] || fail "the title is $shown"
picture_of '%s%n##?t? 2' "%n##$(printf 'long%.0s' {1..10})" plain.png
[[ $(digest odd.png) == $(digest plain.png) ]] || fail "odd names are not shown as their plain forms are"
picture_of '%s%n##?t? 2' '%n' short.png
card=100:20:50:330
[[ $(greys plain.png $card) != $(greys short.png $card) ]] || fail "the card has lost what follows ##"
