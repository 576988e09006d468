# shellcheck shell=bash
# A scene that starts empty fills from its inlet, and its measures are plotted and exported.
# shellcheck source=tests/app/gui/window/driver.sh
source "$(dirname "$0")/driver.sh"

cat >pour.toml <<'END'
version = 1
[options]
dt = 0.005
substeps = 20
[world]
gravity = [0, 0, -9.81]
[[mesh]]
name = "bowl"
profile = [[0, 0], [0.3, 0], [0.6, 0.5]]
segments = 24
[[inlet]]
ball = { center = [0, 0, 0.5], radius = 0.3 }
radius = 0.09
rate = 30
count = 12
[[measure]]
wall = "bowl"
END

start pour.toml --until 1 --size 800x600 --supersample 1
await title_matches paused
press 9
expect 'measures-0001.csv' press ctrl+e
head -1 measures-0001.csv | grep -q 'bowl.fz' || fail "the export lacks the bowl's load"
(($(wc -l <measures-0001.csv) > 3)) || fail "the export has no time series"
press Tab
look poured
expect_greys poured.png 160:120:320:340 'top > 150'

# A restart empties it, and the grains come again in the same colours.
expect 'has reached its end' press r
screenshot again.png
cmp -s poured.png again.png || fail "the second run looks different"
quit
