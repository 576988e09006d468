#pragma once

#include <span>

#include "render/scenery.hpp"
#include "render/solids/pass_programs.hpp"
#include "render/solids/solid_view.hpp"

namespace lockstep::render {

// Draws hulls and compounds. Each compound is stored once, and its bodies are its instances.
// Polyhedra are triangles, and round parts are ray-cast.
class CompoundPainter {
 public:
  explicit CompoundPainter(std::span<const Compound> compounds);

  void setBodies(std::span<const Shape> shapes);
  void draw(Pass pass);

 private:
  struct Range {
    int first = 0;
    int count = 0;
  };
  // Where one compound lies in each buffer.
  struct Ranges {
    Range faceVertices;
    Range roundVertices;
    Range members{};
  };

  void draw(PassPrograms& programs, Pass pass, const Buffer& geometry,
            Range Ranges::*vertices) const;

  std::vector<Ranges> compounds_;
  Buffer corners_;
  Buffer edges_;
  Buffer roundParts_;
  Buffer members_;  // sorted by compound
  PassPrograms polyhedra_{{"polyhedron.vert"}, "polyhedron.frag"};
  PassPrograms round_{{"bounding_box.glsl", "round_part.vert"}, "capsule.frag"};
};

}  // namespace lockstep::render
