// A small snapshot in Gadget's binary formats, which Lockstep reads but does not write.
#pragma once

#include "engine/io/gadget/gadget.hpp"
#include "tests/support/file_fixtures.hpp"

namespace lockstep::test {

using GadgetCounts = std::array<std::uint32_t, 6>;

// The halo's mass is in the table, and the others' in a block. With three bodies of type 2, the
// header also looks like Tipsy's.
inline constexpr GadgetCounts sampleCounts{1, 2, 3, 0, 1, 0};
inline constexpr double haloMass = 0.5;

inline std::vector<Body> gadgetSample() {
  std::vector<Body> bodies;
  for (int type = 0; type < 6; ++type) {
    for (std::uint32_t k = 0; k < sampleCounts.at(type); ++k) {
      const auto n = static_cast<double>(bodies.size());
      bodies.push_back({.id = 4000000000 - 7 * std::ssize(bodies),
                        .mass = type == 1 ? haloMass : n + 1,
                        .position = {n, -n, 0.25},
                        .velocity = {1, 2 * n, -3},
                        .type = static_cast<std::int8_t>(type)});
    }
  }
  return bodies;
}

// Those of a set's file: the first has the first body of each type, and the second the rest.
inline std::vector<Body> gadgetPart(int part) {
  std::vector<Body> bodies;
  int previous = -1;
  for (const Body& body : gadgetSample()) {
    if (part == (body.type == std::exchange(previous, body.type) ? 1 : 0)) bodies.push_back(body);
  }
  return bodies;
}

struct GadgetStyle {
  bool bigEndian = false;
  bool labelled = false;
  bool doubles = false;
  bool longIds = false;
  bool modernHeader = false;
  int files = 0;
  GadgetCounts totals{};
  double redshift = 0;
  double boxSize = 0;
  double hubbleParameter = 0;                     // if above 0, in a flat universe of Omega0 = 0.3
  std::vector<std::array<float, 2>> gasBlocks{};  // U, RHO and HSML, of two gas bodies
};

inline std::string gadgetHeaderBytes(const GadgetStyle& style, const std::vector<Body>& bodies) {
  ByteWriter out{style.bigEndian};
  const auto putCounts = [&](const auto& counts) {
    for (const std::uint64_t count : counts)
      style.modernHeader ? out.put(count) : out.put(static_cast<std::uint32_t>(count));
  };
  putCounts(countByType({.bodies = bodies}));
  if (style.modernHeader) putCounts(style.totals);
  out.put(0.0, haloMass, 0.0, 0.0, 0.0, 0.0, 0.25, style.redshift);
  if (style.modernHeader) {
    out.put(style.boxSize, style.files);
  } else {
    out.put(0, 0);
    putCounts(style.totals);
    out.put(0, style.files, style.boxSize);
    if (style.hubbleParameter > 0) out.put(0.3, 0.7, style.hubbleParameter);
  }
  out.bytes.resize(style.modernHeader ? 192 : 256);
  return out.bytes;
}

inline std::string gadgetBytes(const GadgetStyle& style,
                               const std::vector<Body>& bodies = gadgetSample()) {
  ByteWriter out{style.bigEndian};
  const auto record = [&](const std::string& content) {
    out.put(static_cast<int>(content.size()));
    out.bytes += content;
    out.put(static_cast<int>(content.size()));
  };
  const auto block = [&](const char* label, const std::string& content) {
    if (content.empty()) return;
    ByteWriter name{style.bigEndian, label};
    name.put(static_cast<int>(content.size() + 8));
    if (style.labelled) record(name.bytes);
    record(content);
  };
  ByteWriter positions{style.bigEndian};
  ByteWriter velocities = positions;
  ByteWriter ids = positions;
  ByteWriter masses = positions;
  for (const Body& body : bodies) {
    for (const auto axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
      positions.putReal(body.position.*axis, style.doubles);
      velocities.putReal(body.velocity.*axis, style.doubles);
    }
    style.longIds ? ids.put(body.id) : ids.put(static_cast<std::uint32_t>(body.id));
    if (body.type != 1) masses.putReal(body.mass, style.doubles);
  }
  block("HEAD", gadgetHeaderBytes(style, bodies));
  if (style.labelled) block("INFO", "what no reader knows");
  block("POS ", positions.bytes);
  block("VEL ", velocities.bytes);
  block("ID  ", ids.bytes);
  block("MASS", masses.bytes);
  for (std::size_t k = 0; k < style.gasBlocks.size(); ++k) {
    ByteWriter values{style.bigEndian};
    values.put(style.gasBlocks[k][0], style.gasBlocks[k][1]);
    block(std::array{"U   ", "RHO ", "HSML"}.at(k), values.bytes);
  }
  block("POT ", "more");
  return out.bytes;
}

}  // namespace lockstep::test
