#include "app/view/solids/containers.hpp"

#include <algorithm>
#include <map>

#include "app/view/camera/landmarks.hpp"
#include "sim/scene/random.hpp"
#include "sim/scene/shapes/meshes.hpp"
#include "sim/scene/solids/region.hpp"

namespace lockstep {
namespace {

bool rayHits(const TriangleMesh& mesh, Vec3d start, Vec3d ray) {
  bool hit = false;
  const auto crossesBox = [&](const MeshNode& node) {
    double enter = 0;
    double leave = HUGE_VAL;
    const Vec3d low = node.low.as<double>() - start;
    const Vec3d high = node.high.as<double>() - start;
    for (double Vec3d::*axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
      enter = std::max(enter, std::min(low.*axis / ray.*axis, high.*axis / ray.*axis));
      leave = std::min(leave, std::max(low.*axis / ray.*axis, high.*axis / ray.*axis));
    }
    return !hit && enter <= leave;
  };
  mesh.view().forEachWhere(crossesBox, [&](Vec3d a, Vec3d b, Vec3d c) {
    // The ray lies in the cone from its start to the triangle.
    const double volume = dot(a - start, cross(b - start, c - start));
    const auto isWithin = [&](Vec3d from, Vec3d to) {
      return volume * dot(ray, cross(from - start, to - start)) > 0;
    };
    hit = hit || (isWithin(a, b) && isWithin(b, c) && isWithin(c, a));
  });
  return hit;
}

// The share of the sky that the mesh hides from a point. A normal makes it a point of a surface,
// and weighs the sky as light is weighed.
double enclosureOf(const TriangleMesh& mesh, Vec3d point, Vec3d normal, Random random) {
  constexpr int rays = 32;
  int hits = 0;
  for (int i = 0; i < rays; ++i) {
    const Vec3d any = rotated(unitVector<double>(2), random.orientation());
    hits += rayHits(mesh, point + 1e-6 * normal, normal + any) ? 1 : 0;
  }
  return static_cast<double>(hits) / rays;
}

// A place on a surface, with the enclosures of its more open side and of the other.
struct SideProbe {
  Vec3d outwards;
  double outside;
  double inside;
};

// Spread evenly over its area.
std::vector<SideProbe> probesOf(const TriangleMesh& mesh) {
  constexpr int samples = 128;
  const std::vector<Vec3d>& at = mesh.vertices();
  const auto areaOf = [&](Triangle t) { return cross(at[t.y] - at[t.x], at[t.z] - at[t.x]); };
  double whole = 0;
  for (const Triangle& triangle : mesh.triangles()) whole += length(areaOf(triangle));
  double passed = 0;
  std::vector<SideProbe> probes;
  int taken = 0;
  for (const Triangle& triangle : mesh.triangles()) {
    passed += length(areaOf(triangle));
    for (; taken + 0.5 < samples * passed / whole; ++taken) {
      const Vec3d middle = (1.0 / 3) * (at[triangle.x] + at[triangle.y] + at[triangle.z]);
      const Vec3d normal = normalized(areaOf(triangle));
      const double front = enclosureOf(mesh, middle, normal, Random(taken));
      const double back = enclosureOf(mesh, middle, -normal, Random(taken));
      probes.push_back(front < back ? SideProbe{normal, front, back}
                                    : SideProbe{-normal, back, front});
    }
  }
  return probes;
}

enum class Form { sheet, lump, hollow };

Form formOf(const Wall& wall, const std::vector<SideProbe>& probes) {
  const Vec3d up = rotated(unitVector<double>(2), inverse(wall.orientation));
  const auto count = static_cast<double>(probes.size());
  double outside = 0;
  double inside = 0;
  double upwards = 0;
  double sheltered = 0;
  for (const SideProbe& probe : probes) {
    outside += probe.outside / count;
    inside += probe.inside / count;
    if (dot(probe.outwards, up) < 0.1) continue;
    upwards += 1;
    sheltered += probe.outside > 0.12 ? 1 : 0;
  }
  // The sides differ not at all on a plate, little on a screw, and by about a third on half a pipe.
  if (inside - outside < 0.25) return Form::sheet;
  // A funnel with thick walls is closed too, but it shelters the faces that grains would lie on.
  const bool isExposed = outside < 0.2 && sheltered < 0.5 * upwards;
  return inside > 0.95 && isExposed && volumeOf(*wall.mesh) ? Form::lump : Form::hollow;
}

// Among a sample of the bodies, and the inlets.
double shareSurroundedBy(const Wall& wall, const World& world) {
  std::vector<Vec3d> places;
  for (int i = 0; i < world.count(); i += 1 + world.count() / 32)
    places.push_back(world.bodies[i].position);
  for (const Inlet& inlet : world.inlets) places.push_back(inlet.zone.center);
  Wall now = wall;
  moveHome(now, wall.motion.at(world.motionTime));
  const auto isSurrounded = [&](Vec3d place) {
    return enclosureOf(*now.mesh, inMeshUnits(place, now), {}, Random(1)) > 0.75;
  };
  return static_cast<double>(std::ranges::count_if(places, isSurrounded)) /
         static_cast<double>(std::max<std::size_t>(places.size(), 1));
}

// Whether most of one box lies in a larger one.
bool liesWithin(const Box3d& inner, const Box3d& outer) {
  const auto volumeBetween = [](Vec3d low, Vec3d high) {
    const Vec3d size = high - low;
    return std::max(size.x, 0.0) * std::max(size.y, 0.0) * std::max(size.z, 0.0);
  };
  const Vec3d low{std::max(inner.low.x, outer.low.x), std::max(inner.low.y, outer.low.y),
                  std::max(inner.low.z, outer.low.z)};
  const Vec3d high{std::min(inner.high.x, outer.high.x), std::min(inner.high.y, outer.high.y),
                   std::min(inner.high.z, outer.high.z)};
  const double own = volumeBetween(inner.low, inner.high);
  return own < volumeBetween(outer.low, outer.high) && volumeBetween(low, high) > own / 3;
}

}  // namespace

std::vector<bool> findContainers(const World& world) {
  std::vector<bool> isContainer(world.walls.size());
  if (std::ranges::count(world.walls, WallKind::mesh, &Wall::kind) == 0) return isContainer;
  std::map<const TriangleMesh*, std::vector<SideProbe>> probes;
  std::map<std::size_t, Box3d> hollows;
  for (std::size_t i = 0; i < world.walls.size(); ++i) {
    const Wall& wall = world.walls[i];
    if (wall.kind == WallKind::vessel) hollows[i] = boundsOf(wall);
    if (wall.kind != WallKind::mesh) continue;
    std::vector<SideProbe>& own = probes[wall.mesh.get()];
    if (own.empty()) own = probesOf(*wall.mesh);
    const Form form = formOf(wall, own);
    if (form == Form::hollow || (form == Form::lump && shareSurroundedBy(wall, world) > 0))
      hollows[i] = boundsOf(wall);
  }
  // What turns inside a container, such as a shaft or a mixer's rotor, is hollow only as a mesh.
  for (const auto& [index, bounds] : hollows) {
    const Wall& wall = world.walls[index];
    const auto holdsIt = [&own = bounds](const auto& other) {
      return liesWithin(own, other.second);
    };
    isContainer[index] = !wall.mesh || length(wall.motion.angularVelocity) == 0 ||
                         std::ranges::none_of(hollows, holdsIt) ||
                         shareSurroundedBy(wall, world) > 0.25;
  }
  return isContainer;
}

}  // namespace lockstep
