#include "sim/step/frame_change.hpp"

#include "sim/core/parallel.hpp"
#include "sim/step/density_center.hpp"

namespace lockstep {
namespace {

// The velocity of the centre of mass, but for a few runaways that would take it along.
Vec3d driftOfBulk(const World& world, const Bulk& velocities) {
  constexpr double runawayFactor = 1000;
  const double total = totalMass(world);
  if (total == 0) return velocities.center;
  Vec3d ofAll{};
  Vec3d ofSlow{};
  double slowShare = 0;
  for (const Body& body : world.bodies) {
    const Vec3d own = body.velocity - velocities.center;
    const double share = body.mass / total;
    ofAll += share * own;
    if (length(own) > runawayFactor * velocities.radius) continue;
    ofSlow += share * own;
    slowShare += share;
  }
  return velocities.center + (slowShare > 0.5 ? (1 / slowShare) * ofSlow : ofAll);
}

// Forces are strongest where the mass is, but a far bystander must not cost the rest their digits.
Vec3d heartOf(const World& world, const Bulk& bulk) {
  constexpr double farFactor = 1000;
  const MassSample sample =
      sampleByMass(tabulate(world.count(), [&](int i) { return world.bodies[i].mass; }));
  std::vector<Vec3d> places;
  places.reserve(sample.bodies.size());
  for (const int body : sample.bodies) places.push_back(world.bodies[body].position - bulk.center);
  const Vec3d offset = densityCenter(places, sample.shares);
  return length(offset) <= farFactor * bulk.radius ? bulk.center + offset : bulk.center;
}

bool matters(Vec3d remainder, Vec3d value, Precision precision) {
  const double roundedAway = precision == Precision::float32 ? 0x1p-26 : 0;
  const auto shows = [&](double Vec3d::*axis) {
    return std::abs(remainder.*axis) > roundedAway * std::abs(value.*axis);
  };
  return shows(&Vec3d::x) || shows(&Vec3d::y) || shows(&Vec3d::z);
}

}  // namespace

RestFrame restFrameOf(const World& world) {
  // Potentials fix the frame, as walls do.
  if (world.isRigid() || !world.potentials.empty()) return {};
  if (world.frame) return *world.frame;
  // Within these a float loses two bits at most, for a thousand crossings, and files can hold
  // floats.
  constexpr double harmlessOffset = 3;
  constexpr double harmlessDrift = 1e-3;
  const Bulk places = bulkOf(world, 0.5);
  const Bulk velocities = bulkOf(world, 0.5, &Body::velocity);
  const Vec3d drift = driftOfBulk(world, velocities);
  RestFrame frame;
  const Vec3d heart = heartOf(world, places);
  if (length(heart) > harmlessOffset * places.radius) frame.start = heart;
  if (isFinite(drift) && length(drift) > harmlessDrift * velocities.radius) frame.velocity = drift;
  return frame;
}

World seenFrom(const RestFrame& frame, World world) {
  const Vec3d origin = frame.origin();
  for (Body& body : world.bodies) {
    body.position -= origin;
    body.velocity -= frame.velocity;
  }
  for (const auto& [body, position, velocity] : frame.remainders) {
    world.bodies.at(body).position += position;
    world.bodies.at(body).velocity += velocity;
  }
  return world;
}

WorldEdit seenFrom(const RestFrame& frame, WorldEdit edit) {
  for (BodyChange& change : edit.changes) {
    if (change.position) *change.position -= frame.origin();
    if (change.velocity) *change.velocity -= frame.velocity;
  }
  for (NewBody& each : edit.added) {
    each.body.position -= frame.origin();
    each.body.velocity -= frame.velocity;
  }
  return edit;
}

Settings seenFrom(const RestFrame& frame, double time, Settings settings) {
  for (ForceFunction& function : settings.forces) {
    function = [inWorld = function, origin = frame.origin(), drift = frame.velocity, time](
                   const ForceArguments& seen, std::span<Vec3d> accelerations) {
      std::vector<Vec3d> positions(seen.positions.begin(), seen.positions.end());
      std::vector<Vec3d> velocities(seen.velocities.begin(), seen.velocities.end());
      for (Vec3d& position : positions) position += origin + (seen.time - time) * drift;
      for (Vec3d& velocity : velocities) velocity += drift;
      inWorld({seen.time, seen.masses, positions, velocities}, accelerations);
    };
  }
  return settings;
}

void leaveFrame(const RestFrame& frame, Precision precision, World& world) {
  RestFrame& kept = world.frame.emplace(RestFrame{frame.start, frame.velocity, frame.age});
  if (frame.isWorlds()) return;
  const Vec3d origin = frame.origin();
  for (int i = 0; i < world.count(); ++i) {
    Body& body = world.bodies[i];
    const Vec3d position = body.position;
    const Vec3d velocity = body.velocity;
    body.position += origin;
    body.velocity += frame.velocity;
    const RestFrame::Remainder lost{i, position - (body.position - origin),
                                    velocity - (body.velocity - frame.velocity)};
    if (matters(lost.position, position, precision) || matters(lost.velocity, velocity, precision))
      kept.remainders.push_back(lost);
  }
}

}  // namespace lockstep
