// What options can choose of a picture. It needs no OpenGL, so a build without the window has it.
#pragma once

namespace lockstep::render {

enum class ColorMap { heat, sea, grey };
enum class Overlay { bodies, forces, contacts };

}  // namespace lockstep::render
