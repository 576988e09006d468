// Between a world's coordinates and those of its rest frame, without loss either way.
#pragma once

#include "sim/core/settings.hpp"
#include "sim/core/world_edit.hpp"

namespace lockstep {

// The frame that the world has been running in, or else one in which it is at rest near the origin.
// Solids, and point masses that gain nothing by another, keep the world's own.
RestFrame restFrameOf(const World& world);

World seenFrom(const RestFrame& frame, World world);
WorldEdit seenFrom(const RestFrame& frame, WorldEdit edit);
// Their force functions still see the world's coordinates. `time` is that of the frame's age.
Settings seenFrom(const RestFrame& frame, double time, Settings settings);

// The way back. The world keeps the frame, with remainders where `precision` would miss them.
void leaveFrame(const RestFrame& frame, Precision precision, World& world);

}  // namespace lockstep
