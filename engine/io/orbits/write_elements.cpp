#include "engine/io/orbits/write_elements.hpp"

#include <fmt/core.h>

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
  if (!table_.hasBegun())
    withPericentres_ = std::ranges::count(rows, HUGE_VAL, &OrbitalElements::semiMajorAxis) > 0;
  table_.add(fmt::format("{}{}", ownElementColumns, withPericentres_ ? ",pericentre" : ""),
             [&](std::ostream& out) {
               for (const auto& [body, a, e, i, node, periapsis, meanAnomaly, pericentre] : rows) {
                 out << fmt::format("{},{},{},{},{},{},{},{}", world.time, formatId(body), a, e, i,
                                    node, periapsis, meanAnomaly)
                     << (withPericentres_ ? fmt::format(",{}\n", pericentre) : "\n");
               }
             });
}

}  // namespace lockstep
