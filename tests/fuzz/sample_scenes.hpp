// Small scenes that have every kind of table between them.
#pragma once

namespace lockstep::fuzz {

inline constexpr const char* everySolid = R"(version = 1
[options]
dt = 0.002
[world]
gravity = [0, 0, -9.81]
density = 900
[material.rubber]
restitution = 0.8
color = [1, 0.2, 0]
[[pair]]
materials = ["rubber", "world"]
friction = 0.9
[[plane]]
point = [0, 0, 0]
normal = [0, 0, 1]
name = "floor"
[[vessel]]
point = [9, 0, 0]
profile = [[0, 0], [2, 0], [2, 3]]
thickness = 0.1
motion = { angular_velocity = [0, 0, 1], duration = 2, eased = true, on_cue = true }
[[sphere]]
name = "ball"
position = [0, 5, 1]
radius = 1
material = "rubber"
line = { count = 2, step = [2, 0, 0] }
[[rope]]
body = "ball"
anchor = [0, 5, 4]
[[box]]
position = [0, -5, 1]
half_extents = [1, 1, 1]
rotation = [0, 0, 30]
fixed = true
motion = { velocity = [1, 0, 0], frequency = 2 }
[[capsule]]
position = [0, 12, 1]
radius = 0.5
half_length = 0.5
orientation = [1, 0, 0, 0]
arc = { count = 2, center = [0, 15, 1], spacing = 2, widening = 1, rise = 1 }
[[pyramid]]
position = [-9, 0, 0]
levels = 2
half_extents = [1, 1, 1]
[[fill]]
count = 3
radius = [0.1, 0.2]
shapes = ["box", "capsule", "sphere"]
vessel = { heights = [0, 2] }
[[fill]]
count = 2
radius = 0.1
cylinder = { center = [0, 0, 9], radius = 1, half_length = 1, axis = [1, 0, 0] }
[[fill]]
count = 2
radius = 0.1
ball = { center = [0, 0, 12], radius = 1 }
[[rubble]]
count = 4
center = [0, 0, 20]
radius = 1
mass = 5
)";

inline constexpr const char* everyMachine = R"([world]
gravity = [0, 0, -9.81]
density = 900
rolling_friction = 0.01
periodic = { x = [-20, 20] }
[[mesh]]
name = "cone"
profile = [[0, 0], [2, 0], [0, 3]]
segments = 5
until = 2
[[mesh]]
screw = { radius = 1, pitch = 2, length = 1 }
segments = 4
position = [0, 9, 0]
[[hull]]
name = "stone"
points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
position = [5, 0, 0]
[[compound]]
parts = [{ radius = 1 }, { half_extents = [1, 1, 1], position = [2, 0, 0] }]
position = [9, 0, 0]
[[joint]]
kind = "hinge"
bodies = ["stone", 1]
axis = [0, 0, 1]
limits = [-30, 30]
motor = { angular_velocity = 1, torque = 2 }
[[fill]]
count = 2
radius = 0.1
mesh = { name = "cone" }
[[inlet]]
rate = 5
radius = 0.1
ball = { center = [0, 0, 9], radius = 1 }
[[outlet]]
plane = { point = [0, 0, -5], normal = [0, 0, 1] }
[[measure]]
wall = "cone"
[[measure]]
heap = { point = [0, 0, 0], radius = 2 }
)";

inline constexpr const char* everyPotential = R"([options]
units = "kpc"
escape-radius = 9
[[potential]]
kind = "milky-way"
[[potential]]
kind = "nfw"
mass = 1e10
scale = 2
concentration = 9
position = [50, 0, 0]
velocity = [0, 90, 0]
[[potential]]
kind = "logarithmic"
speed = 20
scale = 1
axis_ratios = [0.8, 0.7]
angular_velocity = [0, 0, 40]
[[system]]
scene = "king"
bodies = 12
w0 = 4
size_scale = 0.002
mass_function = "kroupa"
mass_range = [0.5, 2]
binaries = 0.3
hardness = [3, 9]
orbit = { pericentre = 7, apocentre = 9, i = 40 }
)";

inline constexpr const char* everySystem = R"([options]
units = "au-year"
[[system]]
scene = "plummer"
bodies = 5
seed = 3
mass_scale = 2
size_scale = 3
tilt = 30
[[system]]
file = "stars.tipsy"
offset = [60, 0, 0]
velocity = [0, 1, 0]
tilt = [0, 10, 0]
softening = 0.1
[[body]]
mass = 0.001
orbit = { around = 0, a = 9, e = 0.3, i = 5, node = 10, periapsis = 20, mean_anomaly = 30 }
[[body]]
mass = 0
orbit = { pericentre = 2, e = 1, distance = 90 }
[[body]]
name = "Intruder"
mass = 0.01
position = [0, 0, 20]
)";

}  // namespace lockstep::fuzz
