#include "engine/io/orbits/write_elements.hpp"

#include <fmt/core.h>

#include <fstream>

#include "engine/io/file/files.hpp"
#include "engine/io/orbits/element_columns.hpp"
#include "sim/core/body_id.hpp"
#include "sim/core/kepler.hpp"

namespace lockstep {

std::vector<OrbitalElements> elementsOf(const World& world, double gravitationalConstant) {
  std::vector<OrbitalElements> rows;
  rows.reserve(world.bodies.size());
  forEachOrbit(world, gravitationalConstant, [&](const Body& body, const OsculatingOrbit& orbit) {
    const Conic& conic = orbit.conic;
    rows.push_back({body.id, orbit.semiMajorAxis, conic.eccentricity,
                    conic.inclination / radiansPerDegree, conic.node / radiansPerDegree,
                    conic.periapsis / radiansPerDegree, orbit.meanAnomaly / radiansPerDegree,
                    conic.pericentre});
  });
  return rows;
}

void ElementsFile::addRows(const World& world, double gravitationalConstant) {
  const std::vector<OrbitalElements> rows = elementsOf(world, gravitationalConstant);
  if (!begun_)
    withPericentres_ = std::ranges::count(rows, HUGE_VAL, &OrbitalElements::semiMajorAxis) > 0;
  const auto write = [&](std::ostream& out) {
    for (const auto& [body, a, e, i, node, periapsis, meanAnomaly, pericentre] : rows) {
      out << fmt::format("{},{},{},{},{},{},{},{}", world.time, formatId(body), a, e, i, node,
                         periapsis, meanAnomaly)
          << (withPericentres_ ? fmt::format(",{}\n", pericentre) : "\n");
    }
  };
  if (!begun_) {
    replaceFile(path_, [&](std::ostream& out) {
      write(out << ownElementColumns << (withPericentres_ ? ",pericentre\n" : "\n"));
    });
    begun_ = true;
    return;
  }
  const std::uintmax_t wholeBytes = std::filesystem::file_size(path_);
  std::ofstream out(path_, std::ios::binary | std::ios::app);
  write(out);
  out.close();
  if (out) return;
  const std::string cause = std::generic_category().message(errno);
  std::filesystem::resize_file(path_, wholeBytes);
  throw std::runtime_error(fmt::format("cannot write {}: {}", path_.string(), cause));
}

}  // namespace lockstep
