#include "engine/io/table/write_contacts.hpp"

#include <fmt/core.h>

#include <array>

#include "engine/io/file/files.hpp"
#include "engine/io/file/text.hpp"
#include "sim/core/body_id.hpp"
#include "sim/core/machinery/wall_loads.hpp"

namespace lockstep {
namespace {

std::string threeColumns(Vec3d v) { return fmt::format(",{},{},{}", v.x, v.y, v.z); }

}  // namespace

void writeContactsCsv(const std::filesystem::path& path, const World& world) {
  constexpr std::array states{"open", "sticking", "sliding"};
  const bool withTorques = hasTurningFriction(world);
  replaceFile(path, [&](std::ostream& out) {
    out << "body,partner,wall,x,y,z,nx,ny,nz,fx,fy,fz,normal_force,tangential_force,gap,state"
        << (withTorques ? ",tx,ty,tz,rolling_torque,spinning_torque\n" : "\n");
    for (const CachedContact& contact : contactsWithRopes(world)) {
      const Body& body = world.bodies[contact.body];
      const int wall = contact.partner - world.count();
      const double normalForce = dot(contact.force, contact.normal);
      out << (wall < 0 ? fmt::format("{},{},", formatId(body.id),
                                     formatId(world.bodies[contact.partner].id))
                       : fmt::format("{},,{}", formatId(body.id), wall))
          << threeColumns(body.position + contact.leverArm) << threeColumns(contact.normal)
          << threeColumns(contact.force)
          << fmt::format(",{},{},{},{}", normalForce,
                         length(contact.force - normalForce * contact.normal), contact.gap,
                         states.at(static_cast<std::size_t>(contact.state)));
      if (withTorques) {
        const double spinning = dot(contact.torque, contact.normal);
        out << threeColumns(contact.torque)
            << fmt::format(",{},{}", length(contact.torque - spinning * contact.normal),
                           std::abs(spinning));
      }
      out << '\n';
    }
  });
}

void writeWallLoadsCsv(const std::filesystem::path& path, const World& world) {
  const std::vector<WallLoad> loads = wallLoads(world);
  replaceFile(path, [&](std::ostream& out) {
    out << "wall,body,kind,name,time,contacts,fx,fy,fz,tx,ty,tz\n";
    for (std::size_t i = 0; i < loads.size(); ++i) {
      if (i < world.walls.size()) {
        const Wall& wall = world.walls[i];
        out << fmt::format("{},,{},{}", i, nameOf(wall.kind), csvField(wall.name));
      } else {
        const int body = world.kinematicBodies[i - world.walls.size()].body;
        out << fmt::format(",{},fixed,", formatId(world.bodies[body].id));
      }
      out << fmt::format(",{},{}", world.time, loads[i].contacts) << threeColumns(loads[i].force)
          << threeColumns(loads[i].torque) << '\n';
    }
  });
}

void writeMeasuresCsv(const std::filesystem::path& path, const Measures& measures) {
  replaceFile(path, [&](std::ostream& out) {
    out << "step,time";
    for (const MeasureSeries& each : measures.series)
      out << ',' << csvField(each.name + "_" + each.quantity);
    for (std::size_t row = 0; row < measures.times.size(); ++row) {
      out << fmt::format("\n{},{}", measures.steps[row], measures.times[row]);
      for (const MeasureSeries& each : measures.series) out << fmt::format(",{}", each.values[row]);
    }
    out << '\n';
  });
}

}  // namespace lockstep
