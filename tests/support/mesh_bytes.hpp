// Small solids of known size, and the files that other programs would write of them.
#pragma once

#include <fmt/core.h>

#include "tests/support/file_fixtures.hpp"

namespace lockstep::test {

struct FacetedSolid {
  std::vector<Vec3d> vertices;
  std::vector<std::vector<int>> faces;
};

// Its volume is 1/6. Its faces turn either way.
inline FacetedSolid tetrahedronAt(Vec3d corner) {
  return {{corner, corner + Vec3d{1, 0, 0}, corner + Vec3d{0, 1, 0}, corner + Vec3d{0, 0, 1}},
          {{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}}};
}

// Its volume is 3 and its area 14. Two faces are concave.
inline FacetedSolid lShapedPrism() {
  FacetedSolid prism{{}, {{0, 1, 2, 3, 4, 5}, {7, 8, 9, 10, 11, 6}}};
  for (const double z : {0, 1}) {
    prism.vertices.insert(prism.vertices.end(),
                          {{0, 0, z}, {2, 0, z}, {2, 1, z}, {1, 1, z}, {1, 2, z}, {0, 2, z}});
  }
  for (int i = 0; i < 6; ++i) prism.faces.push_back({i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6});
  return prism;
}

inline std::string asciiStlOf(const FacetedSolid& solid) {
  std::string text = "solid part\n";
  for (const std::vector<int>& face : solid.faces) {
    text += " facet normal 0 0 0\n  outer loop\n";
    for (const int corner : face) {
      const auto [x, y, z] = solid.vertices[corner];
      text += fmt::format("   vertex {} {} {}\n", x, y, z);
    }
    text += "  endloop\n endfacet\n";
  }
  return text + "endsolid part\n";
}

// Its title starts as a text file does.
inline std::string binaryStlOf(const FacetedSolid& solid) {
  ByteWriter file{.bytes = fmt::format("{:80}", "solid part")};
  file.put(static_cast<std::uint32_t>(solid.faces.size()));
  for (const std::vector<int>& face : solid.faces) {
    file.put(0.0F, 0.0F, 0.0F);
    for (const int corner : face) {
      const auto [x, y, z] = solid.vertices[corner].as<float>();
      file.put(x, y, z);
    }
    file.put(std::uint16_t{0});
  }
  return file.bytes;
}

inline std::string objOf(const FacetedSolid& solid) {
  std::string text;
  for (const auto& [x, y, z] : solid.vertices) text += fmt::format("v {} {} {}\n", x, y, z);
  for (const std::vector<int>& face : solid.faces) {
    text += 'f';
    for (const int corner : face) text += fmt::format(" {}", corner + 1);
    text += '\n';
  }
  return text;
}

// Each vertex starts with a colour whose byte is a line end.
inline std::string plyOf(const FacetedSolid& solid, std::string_view format) {
  ByteWriter file{
      format == "binary_big_endian",
      fmt::format("ply\nformat {} 1.0\ncomment a part\nelement vertex {}\nproperty uchar red\n"
                  "property double x\nproperty double y\nproperty double z\nelement face {}\n"
                  "property list uchar int vertex_indices\nend_header\n",
                  format, solid.vertices.size(), solid.faces.size())};
  const bool isText = format == "ascii";
  const auto put = [&](auto... numbers) {
    if (!isText) return file.put(numbers...);
    ((file.bytes += fmt::format("{} ", numbers)), ...);
  };
  for (const auto& [x, y, z] : solid.vertices) {
    put(std::uint8_t{'\n'}, x, y, z);
    if (isText) file.bytes += '\n';
  }
  for (const std::vector<int>& face : solid.faces) {
    put(static_cast<std::uint8_t>(face.size()));
    for (const int corner : face) put(corner);
    if (isText) file.bytes += '\n';
  }
  return file.bytes;
}

}  // namespace lockstep::test
