// What the keyframes make of the camera and of the other options, at a time of the run.
#pragma once

#include "engine/config/layer.hpp"
#include "render/camera.hpp"

namespace lockstep {

// On a smooth curve through the cameras of the keyframes, at rest at the first and the last. It
// never overshoots one. Nothing if no keyframe has a camera.
std::optional<render::Camera::Pose> cameraAt(double time, const Keyframes& keyframes,
                                             const DisplayMapping& mapping);

// For each other option that a keyframe has given by then. A number glides to its next value, and
// anything else keeps its last.
Layer optionsAt(double time, const Keyframes& keyframes);

}  // namespace lockstep
