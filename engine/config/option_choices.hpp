// The names that options choose among, each with a sentence for the panel and `lockstep list`. A
// list that stands for an enumeration is in its order.
#pragma once

#include <array>

#include "sim/core/settings.hpp"

namespace lockstep::choices {

inline constexpr std::array<Variant, 3> backends{{
    {automatic, "The GPU where there is one, or else the CPU."},
    {"cuda", "An NVIDIA GPU."},
    {"cpu", "The processor's cores, through OpenMP."},
}};
inline constexpr std::array<Variant, 3> transfers{{
    {automatic, "Interop where it works, or else a copy."},
    {"interop", "A CUDA kernel writes positions straight into the mapped OpenGL buffer."},
    {"copy", "Positions go to OpenGL through host memory."},
}};
inline constexpr std::array<Variant, 12> blockSizes{{
    {automatic, "The size that the kernel was tuned for."},
    {"1", "One thread: 31 lanes of each warp stay idle."},
    {"2", "A sixteenth of a warp."},
    {"4", "An eighth of a warp."},
    {"8", "A quarter of a warp."},
    {"16", "Half a warp."},
    {"32", "One warp."},
    {"64", "2 warps."},
    {"128", "4 warps."},
    {"256", "8 warps."},
    {"512", "16 warps."},
    {"1024", "32 warps, the most that CUDA allows."},
}};
inline constexpr std::array<Variant, 2> precisions{{
    {"single", "32-bit floats: about 7 digits, and the fastest."},
    {"double", "64-bit floats: about 16 digits. Most desktop GPUs are far slower at them."},
}};
inline constexpr std::array<Variant, 2> collisionRules{{
    {"pass", "Point masses have no size, and pass through each other."},
    {"merge", "Bodies that have a radius merge when they touch."},
}};
inline constexpr std::array<Variant, 2> softeningLaws{{
    {"plummer", "Every body is a Plummer sphere, so gravity is a little weak at any distance."},
    {"spline", "The cubic spline of Gadget and PKDGRAV: exactly Newton's beyond 2.8 lengths."},
}};

inline constexpr std::array<Variant, 9> panels{{
    {"frames", "Each frame's time by stage, and how right the run is."},
    {"timeline", "What the host, each CUDA stream and OpenGL did when."},
    {"table", "The times of every configuration that has been tried."},
    {"compare", "Every value of one option, timed and checked from the same state."},
    {"kernel", "The force kernel's resources, and its place on the roofline."},
    {"race", "Two copies of the run, parted by a data race, and its cures."},
    {"solver", "The contact solver's residual, and a comparison of all solvers."},
    {"physics", "Energy, momenta, the virial ratio and the Lagrangian radii, over time."},
    {"measures", "What the scene's [[measure]] tables measure, over time."},
}};
inline constexpr std::array<Variant, 3> overlays{{
    {"bodies", "The bodies themselves."},
    {"forces", "Force chains: each contact's normal force, as a bar."},
    {"contacts", "Each contact point, marked open, sticking or sliding."},
}};
inline constexpr std::array<Variant, 5> colorings{{
    {"component", "Stars by what they are and where they belong; solids by material or layer."},
    {"speed", "Speed, on a linear scale."},
    {"acceleration", "The acceleration from mutual gravity, on a logarithmic scale."},
    {"mass", "Mass, on a logarithmic scale."},
    {"step", "The length of each body's own step, under hermite or block, on a logarithmic scale."},
}};
inline constexpr std::array<Variant, 3> colorMaps{{
    {"heat", "From violet through red to pale yellow."},
    {"sea", "From deep blue through green to pale yellow."},
    {"grey", "Lightness alone, as it would print."},
}};
inline constexpr std::array<Variant, 8> cutSides{{
    {"off", "Every body is drawn."},
    {"near", "Takes away the side that faces the camera, and turns with it."},
    {"x", "Takes away the side of high x."},
    {"y", "Takes away the side of high y."},
    {"z", "Takes away the top."},
    {"-x", "Takes away the side of low x."},
    {"-y", "Takes away the side of low y."},
    {"-z", "Takes away the bottom."},
}};
inline constexpr std::array<Variant, 4> videoFormats{{
    {"mp4", "H.264, which plays everywhere."},
    {"webm", "VP9, for web pages."},
    {"gif", "256 colours, for short loops."},
    {"png", "A lossless file a frame. It needs no ffmpeg."},
}};
inline constexpr std::array<Variant, 5> groupSizes{{
    {"1", "One contact at a time, almost as sor."},
    {"2", "Half as many serial steps as sor."},
    {"4", "A quarter as many."},
    {"8", "An eighth as many."},
    {"16", "A sixteenth as many."},
}};
inline constexpr std::array<Variant, 2> gasTreatments{{
    {"refuse", "Take no steps with gas, since Lockstep has no pressure."},
    {"collisionless", "Gas moves under gravity alone, as stars do."},
}};
inline constexpr std::array<Variant, 4> cellSlices{{
    {"off", "The cells are drawn as boxes."},
    {"x", "Their outlines in a plane across the x axis."},
    {"y", "Their outlines in a plane across the y axis."},
    {"z", "Their outlines in a plane across the z axis."},
}};
inline constexpr std::array<Variant, 2> themes{{
    {"dark", "Light text on dark panels, and stars in a black sky."},
    {"light", "Dark text on light panels, and dark stars on white, for a projector or for print."},
}};
inline constexpr std::array<Variant, 1> events{{{"turn", {}}}};

}  // namespace lockstep::choices
