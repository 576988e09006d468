#include "app/io/bodies_csv.hpp"

#include <fmt/core.h>

#include "app/io/files.hpp"

namespace lockstep {

void writeBodiesCsv(const std::filesystem::path& path, const World& world, bool withAccelerations) {
  const auto columns = [](Vec3d v) { return fmt::format(",{},{},{}", v.x, v.y, v.z); };
  replaceFile(path, [&](std::ostream& out) {
    out << "id,mass,x,y,z,vx,vy,vz" << (withAccelerations ? ",ax,ay,az" : "")
        << (world.isRigid() ? ",wx,wy,wz,qw,qx,qy,qz,shape,radius" : "") << '\n';
    for (int i = 0; i < world.count(); ++i) {
      const Body& body = world.bodies[i];
      out << fmt::format("{},{}", body.id, body.mass) << columns(body.position)
          << columns(body.velocity);
      if (withAccelerations) out << columns(body.acceleration);
      if (world.isRigid()) {
        const Sphere& sphere = world.spheres[i];
        out << columns(sphere.spin) << fmt::format(",{}", sphere.orientation.w)
            << columns(sphere.orientation.xyz()) << fmt::format(",sphere,{}", sphere.radius);
      }
      out << '\n';
    }
  });
}

}  // namespace lockstep
