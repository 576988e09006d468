#include "engine/io/orbits/write_elements.hpp"

#include <fmt/core.h>

#include <fstream>

#include "engine/io/file/files.hpp"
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
                    conic.periapsis / radiansPerDegree, orbit.meanAnomaly / radiansPerDegree});
  });
  return rows;
}

void ElementsFile::addRows(const World& world, double gravitationalConstant) {
  const std::vector<OrbitalElements> rows = elementsOf(world, gravitationalConstant);
  const auto write = [&](std::ostream& out) {
    for (const auto& [body, a, e, i, node, periapsis, meanAnomaly] : rows) {
      out << fmt::format("{},{},{},{},{},{},{},{}\n", world.time, formatId(body), a, e, i, node,
                         periapsis, meanAnomaly);
    }
  };
  if (!begun_) {
    replaceFile(path_, [&](std::ostream& out) {
      write(out << "time,id,a,e,i,node,periapsis,mean_anomaly\n");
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
