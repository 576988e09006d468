#include "app/view/camera/landmarks.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "sim/scene/solids/region.hpp"

namespace lockstep {
namespace {

// Samples a motion's displacement over one oscillation, one turn, or its whole duration.
std::vector<Displacement> stagesOf(Motion motion) {
  constexpr int stages = 16;
  double span = std::isfinite(motion.duration) ? motion.duration : 0;
  if (length(motion.angularVelocity) > 0)
    span = std::min(motion.duration, 2 * std::numbers::pi / length(motion.angularVelocity));
  if (motion.frequency > 0) span = 1 / motion.frequency;
  motion.start = 0;
  std::vector<Displacement> result;
  for (int stage = 0; stage <= (span > 0 ? stages : 0); ++stage)
    result.push_back(motion.at(span * stage / stages));
  return result;
}

void addCorners(Landmarks& landmarks, Vec3d center, Quaternion<double> orientation,
                Vec3d halfExtents, double radius) {
  for (int corner = 0; corner < (halfExtents == Vec3d{} ? 1 : 8); ++corner) {
    const Vec3d signs{corner & 1 ? 1.0 : -1.0, corner & 2 ? 1.0 : -1.0, corner & 4 ? 1.0 : -1.0};
    landmarks.push_back(
        {center + rotated(componentProduct(signs, halfExtents), orientation), radius});
  }
}

// A ball at each corner of each shape. A large crowd is sampled, and outliers are omitted.
Landmarks bodyLandmarks(const World& world) {
  const Bulk bulk = bulkOf(world, 0.995);
  const int stride = 1 + world.count() / 50'000;
  Landmarks landmarks;
  for (int i = 0; i < world.count(); i += stride) {
    const Vec3d position = world.bodies[i].position;
    if (length(position - bulk.center) > 3 * bulk.radius) continue;
    const Shape<double>& shape = world.rigidBodies[i].shape;
    const Quaternion<double> orientation = world.rigidBodies[i].orientation;
    if (!shape.isCompound()) {
      addCorners(landmarks, position, orientation, shape.halfExtents, shape.radius);
    } else if (shape.outer < bulk.radius / 4) {
      landmarks.push_back({position, shape.outer});
    } else {
      for (const ConvexPart& part : world.compounds[shape.compound]->parts) {
        for (const Vec3d& vertex : part.vertices)
          landmarks.push_back(
              {position + shape.outer * rotated(vertex, orientation), shape.outer * part.radius});
      }
    }
  }
  return landmarks;
}

// Its outermost vertices in many directions stand for the rest.
void addMesh(Landmarks& landmarks, const Wall& wall) {
  constexpr int directions = 64;
  constexpr double goldenAngle = 2.399963;
  const std::vector<Displacement> stages = stagesOf(wall.motion);
  for (int i = 0; i < directions; ++i) {
    const double z = (2.0 * i + 1) / directions - 1;
    const double aside = std::sqrt(1 - z * z);
    const Vec3d way{aside * std::cos(goldenAngle * i), aside * std::sin(goldenAngle * i), z};
    const Vec3d outermost =
        std::ranges::max(wall.mesh->vertices(), {}, [&](Vec3d vertex) { return dot(vertex, way); });
    for (const Displacement& stage : stages)
      landmarks.push_back(
          {stage.place(wall.point + wall.scale * rotated(outermost, wall.orientation)), 0});
  }
}

void addVessel(Landmarks& landmarks, const Wall& vessel) {
  constexpr int sectors = 24;
  const Vec3d outwards =
      normalized(cross(vessel.axis, unitVector<double>(std::abs(vessel.axis.z) < 0.5 ? 2 : 0)));
  for (const Displacement& stage : stagesOf(vessel.motion)) {
    for (int sector = 0; sector < sectors; ++sector) {
      const Vec3d spoke =
          rotated(outwards, rotationBy((2 * std::numbers::pi * sector / sectors) * vessel.axis));
      for (const auto& [radius, height] : vessel.profile) {
        landmarks.push_back({stage.place(vessel.point + radius * spoke + height * vessel.axis),
                             vessel.thickness / 2});
      }
    }
  }
}

// The anchor, and the bottom and the far end of the body's swing.
void addRope(Landmarks& landmarks, const Joint& rope, const World& world) {
  const Vec3d anchor = framesOf(rope, world).second.anchor;
  landmarks.push_back({anchor, 0});
  if (length(world.field) == 0) return;
  const Vec3d down = normalized(world.field);
  const Vec3d hanging = world.bodies[rope.body].position - anchor;
  const double radius = world.rigidBodies[rope.body].shape.outerRadius();
  landmarks.push_back({anchor + rope.highest * down, radius});
  landmarks.push_back({anchor + 2 * dot(hanging, down) * down - hanging, radius});
}

void addWall(Landmarks& landmarks, const Wall& wall) {
  if (wall.kind == WallKind::vessel) addVessel(landmarks, wall);
  if (wall.kind == WallKind::mesh) addMesh(landmarks, wall);
}

// The level planes, or nearly level ones, that bodies can fall on.
bool isFloor(const Wall& wall, const World& world) {
  return wall.kind == WallKind::plane && dot(wall.axis, world.field) < -0.5 * length(world.field);
}

// The anchors, the ends of the rails, and the lowest places that bodies can swing to.
void addJoints(Landmarks& landmarks, const World& world) {
  struct Tether {
    Vec3d anchor;
    double length;
  };
  std::map<int, Tether> hanging;
  for (const Joint& joint : world.joints) {
    if (joint.wall >= 0) {
      addRope(landmarks, joint, world);
      continue;
    }
    const auto [moving, still] = framesOf(joint, world);
    const Vec3d center = world.bodies[joint.body].position;
    const double radius = world.rigidBodies[joint.body].shape.outerRadius();
    landmarks.push_back({still.anchor, 0});
    if (joint.kind == JointKind::slider) {
      for (const double limit : {joint.lowest, joint.highest}) {
        if (std::abs(limit) < 50 * radius)
          landmarks.push_back({still.anchor + center - moving.anchor + limit * still.axis(2), 0});
      }
      continue;
    }
    const auto above = hanging.find(joint.base);
    const bool swings = joint.motor.most == 0 && length(world.field) > 0 &&
                        (joint.kind != JointKind::hinge ||
                         std::abs(dot(still.axis(2), normalized(world.field))) < 0.9);
    if (joint.base == theWorld ? !swings || joint.kind == JointKind::fixed : above == hanging.end())
      continue;
    Tether tether{still.anchor, length(moving.anchor - still.anchor) + length(joint.onBody.anchor)};
    if (joint.base != theWorld)
      tether = {above->second.anchor,
                above->second.length + length(joint.onBase.anchor) + tether.length};
    // A chain that is held at both ends swings far less.
    if (const auto [held, isNew] = hanging.try_emplace(joint.body, tether);
        !isNew && joint.base == theWorld && joint.until == HUGE_VAL) {
      const Vec3d otherEnd = held->second.anchor;
      std::erase_if(hanging, [&](const auto& each) { return each.second.anchor == otherEnd; });
    }
  }
  for (const auto& [body, tether] : hanging) {
    const Vec3d down = normalized(world.field);
    const Vec3d now = world.bodies[body].position - tether.anchor;
    const double radius = world.rigidBodies[body].shape.innerRadius();
    double drop = tether.length;
    for (const Wall& wall : world.walls) {
      if (isFloor(wall, world))
        drop = std::min(drop, dot(wall.point - tether.anchor, wall.axis) / dot(down, wall.axis));
    }
    landmarks.push_back({tether.anchor + drop * down, radius});
    landmarks.push_back({tether.anchor + 2 * dot(now, down) * down - now, radius});
  }
}

// The zone, and on an open floor the heap that its grains will make where they land.
void addInlet(Landmarks& landmarks, const Inlet& inlet, const World& world) {
  const Zone& zone = inlet.zone;
  addCorners(landmarks, zone.center, zone.orientation, zone.halfExtents, 0);
  if (world.walls.size() != 1 || !isFloor(world.walls.front(), world)) return;
  const Wall& floor = world.walls.front();
  const double height = std::max(0.0, dot(zone.center - floor.point, floor.axis));
  const double pull = -dot(world.field, floor.axis);
  const double rise = dot(inlet.velocity, floor.axis);
  const double flight = (rise + std::sqrt(rise * rise + 2 * pull * height)) / pull;
  const Vec3d landing = zone.center + flight * inlet.velocity + (flight * flight / 2) * world.field;
  // A cone with a slope of 1 in 2 and a third of it void, which stops growing at the inlet.
  const double grains = std::min(inlet.count, inlet.rate * (inlet.until - inlet.start));
  const double volume = 1.5 * grains * Shape<double>::sphere(inlet.grains.largestRadius).volume();
  const double radius = std::min(std::cbrt(6 * volume / std::numbers::pi), 1.5 * height);
  for (int sector = 0; sector < 12; ++sector) {
    const double angle = std::numbers::pi * sector / 6;
    const Vec3d spoke = rotated(Vec3d{std::cos(angle), std::sin(angle), 0}, turningZTo(floor.axis));
    landmarks.push_back({landing + radius * spoke, 0});
  }
}

// Adds the places where bodies may come to rest: the floor, the nearby walls, and their corners.
void addPlanes(Landmarks& landmarks, const World& world) {
  const Landmark subject = ballAround(landmarks);
  std::vector<Wall> floors;
  std::vector<Wall> sides;
  for (Wall wall : world.walls) {
    if (wall.kind != WallKind::plane) continue;
    const Displacement now = wall.motion.at(world.motionTime);
    wall.point = now.place(wall.point);
    wall.axis = rotated(wall.axis, now.rotation);
    const double away = std::abs(dot(subject.center - wall.point, wall.axis)) / subject.radius;
    if (isFloor(wall, world)) {
      if (away < 50) floors.push_back(wall);
    } else if (away < 3) {
      sides.push_back(wall);
    }
  }

  const auto onto = [](const Wall& plane, Vec3d point) {
    return point - dot(point - plane.point, plane.axis) * plane.axis;
  };
  Vec3d base = subject.center;
  for (const Wall& floor : floors) base = onto(floor, base);
  landmarks.push_back({base, 0});
  // A bin's walls are drawn up to the highest body.
  Vec3d top = base;
  for (const Landmark& each : landmarks) top.z = std::max(top.z, each.center.z + each.radius);
  for (const Wall& first : sides) {
    for (const Wall& second : sides) {
      for (const Vec3d level : {base, top})
        landmarks.push_back({onto(second, onto(first, level)), 0});
    }
  }
}

// The way from the inlets to the outlets, or as much of it as leaves the rest large enough to see.
void addOutlets(Landmarks& landmarks, const World& world) {
  if (world.inlets.empty()) return;
  const Landmark subject = ballAround(landmarks);
  const bool hasWalls = !world.walls.empty();
  for (const Outlet& outlet : world.outlets) {
    const Zone& zone = outlet.zone;
    const Vec3d own = zone.toOwnAxes(subject.center);
    const Vec3d nearest = zone.kind == ZoneKind::halfSpace
                              ? subject.center - rotated(Vec3d{0, 0, own.z}, zone.orientation)
                              : zone.center;
    if (length(nearest - subject.center) < (hasWalls ? 1.5 : 20) * subject.radius)
      landmarks.push_back({nearest, 0});
  }
}

// Stretches the landmarks' box to the periodic sides.
void addPeriod(Landmarks& landmarks, const PeriodicBox& periodic) {
  if (!periodic.repeats()) return;
  const Box3d box = periodic.fitted(boundsAround(landmarks));
  addCorners(landmarks, box.middle(), {0, 0, 0, 1}, 0.5 * box.sides(), 0);
}

}  // namespace

Landmarks solidLandmarks(const World& world) {
  Landmarks landmarks = bodyLandmarks(world);
  for (const Wall& wall : world.walls) addWall(landmarks, wall);
  for (const Inlet& inlet : world.inlets) addInlet(landmarks, inlet, world);
  addJoints(landmarks, world);
  if (landmarks.empty()) landmarks.push_back({{}, 1});
  addOutlets(landmarks, world);
  addPlanes(landmarks, world);
  addPeriod(landmarks, world.periodic);
  return landmarks;
}

Box3d boundsAround(const Landmarks& landmarks) {
  Box3d box;
  for (const auto& [center, radius] : landmarks) box.add(center, radius);
  return box;
}

Landmark ballAround(const Landmarks& landmarks) {
  Landmark ball{boundsAround(landmarks).middle(), 0};
  for (const auto& [center, radius] : landmarks)
    ball.radius = std::max(ball.radius, length(center - ball.center) + radius);
  return ball;
}

Box3d boundsOf(const World& world) { return boundsAround(solidLandmarks(world)); }

Box3d boundsOf(const Wall& wall) {
  Landmarks landmarks;
  addWall(landmarks, wall);
  return boundsAround(landmarks);
}

}  // namespace lockstep
