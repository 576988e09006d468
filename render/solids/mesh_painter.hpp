#pragma once

#include <map>

#include "render/scenery.hpp"
#include "render/solids/line_painter.hpp"
#include "render/solids/pass_programs.hpp"

namespace lockstep::render {

// Draws mesh walls, either opaque or as glass, with a line along each rim and crease.
class MeshPainter {
 public:
  explicit MeshPainter(const Scenery& scenery);

  void drawOpaque(std::span<const WallPose> poses, Pass pass);
  // The glass and all lines, with premultiplied alpha. With `allAsGlass`, the opaque walls too.
  void drawGlass(std::span<const WallPose> poses, LinePainter& lines, bool allAsGlass);

 private:
  struct Loaded {
    Buffer corners;
    int cornerCount;
    Lines edges;
    float edgeOpacity;
  };

  static Loaded load(const Mesh& mesh);
  void drawTriangles(const Program& program, const MeshWall& wall, const WallPose& pose) const;

  std::vector<MeshWall> walls_;
  std::map<const Mesh*, Loaded> meshes_;
  PassPrograms opaque_{{"mesh.vert"}, "mesh_steel.frag"};
  std::optional<Program> glass_;
};

}  // namespace lockstep::render
