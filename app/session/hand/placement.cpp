#include "app/session/hand/placement.hpp"

#include <fmt/format.h>

#include "app/session/hand/stand_ins.hpp"
#include "sim/scene/particles/center.hpp"
#include "sim/scene/particles/generators.hpp"
#include "sim/scene/solids/throw.hpp"

namespace lockstep {
namespace {

constexpr int pointsOnPath = 160;
constexpr double capsuleThinness = 0.4;

bool isSolid(Thing thing) { return thing <= Thing::wall; }

Shape<double> shapeOf(Thing thing, double size) {
  if (thing == Thing::box) return Shape<double>::box({size, size, size});
  if (thing == Thing::capsule) return Shape<double>::capsule(capsuleThinness * size, size);
  return Shape<double>::sphere(size);
}

// Until it meets a plane.
std::vector<Vec3d> freeFlight(const Body& body, double span, const World& world) {
  std::vector<Vec3d> path;
  for (int i = 0; i < pointsOnPath; ++i) {
    const double time = span * i / pointsOnPath;
    const Vec3d point = body.position + time * (body.velocity + (time / 2) * world.field);
    const auto isBehind = [&](const Wall& wall) {
      return wall.kind == WallKind::plane && std::isinf(wall.until) &&
             dot(point - wall.point, wall.axis) < 0;
    };
    if (std::ranges::any_of(world.walls, isBehind)) break;
    path.push_back(point);
  }
  return path;
}

std::string planeTable(const Addition& addition) {
  Vec3d normal = addition.drag != Vec3d{} ? addition.drag : addition.viewCenter - addition.position;
  normal.z = 0;
  if (normal == Vec3d{}) throw InputError("drag sideways, in the way that the wall should face");
  return fmt::format("plane = {{ point = {}, normal = {} }}", vectorText(addition.position),
                     vectorText(normalized(normal)));
}

}  // namespace

std::vector<Thing> thingsFor(const Workload& workload, const Settings& settings) {
  using enum Thing;
  if (workload.rigid || workload.bodies == 0) return {sphere, box, capsule, wall};
  if (settings.integrator == Integrator::hermite && workload.bodies > mostExactStandIns)
    return {star, cluster};
  if (followsEncounters(settings.integrator) ||
      workload.bodies - workload.massless <= mostExactStandIns)
    return {planet, star};
  return {galaxy, cluster, star};
}

Placer::Placer(Readout& run) : run_(run) {
  run.finish();
  if (run.workload().rigid) return;
  standIns_ = standInsFor(run.currentWorld());
  whole_ = {.mass = totalMass(standIns_),
            .position = centerOfMass(standIns_),
            .velocity = driftOf(standIns_)};
  World first;
  for (const Body& body : standIns_.bodies) {
    if (body.system == standIns_.bodies.front().system) first.add(body);
  }
  systemMass_ = totalMass(first);
  systemRadius_ = halfMassRadiusOf(first);
}

// A drag across the whole picture gives it the speed to fly about as far.
Placer::Start Placer::solidStart(const Addition& addition) {
  const World& world = run_.world();
  const Grain grain = grainLikeThoseOf(world, addition.viewSize / 25);
  const double size = addition.size.value_or(grain.radius);
  const Shape<double> shape = shapeOf(addition.thing, size);
  const double fastest = 0.5 * shape.innerRadius() / run_.options().settings.dt;
  const double fall = length(world.field);
  const double usual = fall > 0 ? 3 * std::sqrt(fall * addition.viewSize) : fastest;
  const double share = length(addition.drag) / addition.viewSize;
  const Vec3d velocity =
      share > 0 ? std::min(share * usual, fastest) * normalized(addition.drag) : Vec3d{};
  const Vec3d position =
      world.isRigid() ? freePlaceNear(world, run_.backend(), addition.position, shape.outerRadius())
                      : addition.position;
  return {{.mass = addition.mass.value_or(grain.density * shape.volume()),
           .position = position,
           .velocity = velocity},
          size,
          6 * addition.viewSize / usual};
}

// A drag of a quarter of the picture gives it the speed of a circular orbit.
Placer::Start Placer::pointStart(const Addition& addition) const {
  const Settings& settings = run_.plan().settings;
  const bool isCrowd = standIns_.count() > mostExactStandIns;
  const double usualMass = addition.thing == Thing::galaxy    ? 0.5 * systemMass_
                           : addition.thing == Thing::cluster ? 0.2 * systemMass_
                           : addition.thing == Thing::planet  ? 1e-3 * whole_.mass
                           : isCrowd || settings.integrator == Integrator::wisdomHolman
                               ? 0.04 * whole_.mass
                               : 0.4 * whole_.mass;
  const double mass = addition.mass.value_or(usualMass);
  const double usualSize =
      systemRadius_ > 0 ? systemRadius_ * std::cbrt(mass / systemMass_) : addition.viewSize / 20;

  const Vec3d outwards = addition.position - whole_.position;
  const double radius =
      std::max({length(outwards), isCrowd ? systemRadius_ : 0, 0.01 * addition.viewSize});
  const Vec3d inField =
      standIns_.externalField().accelerationAt(addition.position, standIns_.motionTime);
  const double circular = std::sqrt(settings.gravitationalConstant * (whole_.mass + mass) / radius +
                                    length(inField) * length(addition.position));
  const double speed = circular > 0 ? circular : addition.viewSize / (1000 * std::abs(settings.dt));
  Vec3d velocity = (4 * speed / addition.viewSize) * addition.drag;
  if (const Vec3d along = cross(Vec3d{0, 0, 1}, outwards);
      addition.thing == Thing::planet && addition.drag == Vec3d{} && along != Vec3d{})
    velocity = circular * normalized(along);
  if (standIns_.potentials.empty()) velocity += whole_.velocity;
  return {{.mass = mass, .position = addition.position, .velocity = velocity},
          addition.size.value_or(usualSize),
          std::copysign((isCrowd ? 0.6 : 1) * 2 * std::numbers::pi * radius / speed, settings.dt)};
}

// Its bodies are as heavy as those that are there.
std::string Placer::systemTable(const Addition& addition, const Start& start) const {
  constexpr int sampled = 2000;
  const std::string_view name = addition.thing == Thing::galaxy ? "disk" : "plummer";
  const Generator& generator = rowNamed(generators(), name);
  const World sample = generator.make(sampled, 1, generator.resolutionFor(sampled).softening);
  const double bodies = run_.workload().bodies * std::min(start.body.mass / whole_.mass, 2.0);
  return fmt::format(
      R"(system = {{ scene = "{}", bodies = {:.0f}, mass_scale = {}, size_scale = {}, offset = {}, velocity = {} }})",
      name, bodies > 50 ? bodies : 50, start.body.mass / totalMass(sample),
      start.size / halfMassRadiusOf(sample), vectorText(start.body.position),
      vectorText(start.body.velocity));
}

Assignment Placer::edit(const Addition& addition) {
  const auto adding = [](const std::string& table) { return eventOf("add", "{ " + table + " }"); };
  const Thing thing = addition.thing;
  if (thing == Thing::wall) return adding(planeTable(addition));
  const Start start = isSolid(thing) ? solidStart(addition) : pointStart(addition);
  if (thing == Thing::cluster || thing == Thing::galaxy)
    return adding(systemTable(addition, start));
  const std::string_view name = things.at(static_cast<std::size_t>(thing)).name;
  const double size = start.size;
  const std::string own =
      thing == Thing::sphere ? fmt::format("radius = {}", size)
      : thing == Thing::box  ? "half_extents = " + vectorText({size, size, size})
      : thing == Thing::capsule
          ? fmt::format("radius = {}, half_length = {}", capsuleThinness * size, size)
          : fmt::format(R"(name = "{} {}")", name, run_.world().names.size() + 1);
  return adding(fmt::format("{} = {{ {}, mass = {}, position = {}, velocity = {} }}",
                            isSolid(thing) ? name : "body", own, start.body.mass,
                            vectorText(start.body.position), vectorText(start.body.velocity)));
}

std::vector<Vec3d> Placer::path(const Addition& addition, const Platform& cpu) {
  if (addition.thing == Thing::wall) return {addition.position, addition.position + addition.drag};
  if (isSolid(addition.thing)) {
    const Start start = solidStart(addition);
    return freeFlight(start.body, start.span, run_.world());
  }
  const auto [body, size, span] = pointStart(addition);
  World world = standIns_;
  world.add(body);
  Settings settings;
  settings.gravitationalConstant = run_.plan().settings.gravitationalConstant;
  settings.softening = run_.plan().settings.softening;
  settings.dt = span / pointsOnPath;
  settings.precision = Precision::float64;
  settings.threads = 1;
  settings.instruments = false;
  if (world.count() > mostExactStandIns + 1) {
    // The stand-ins are far coarser than the bodies, and a system is no point.
    const bool isSystem = addition.thing == Thing::cluster || addition.thing == Thing::galaxy;
    settings.softening =
        std::max({settings.softening, 0.15 * systemRadius_, isSystem ? 0.6 * size : 0});
  } else {
    settings.integrator = Integrator::adaptive;
  }
  std::vector<Vec3d> path{body.position};
  // The pointer moves on, so a path that takes long is cut short.
  constexpr double patienceMs = 40;
  const double endMs = hostClockMs() + patienceMs;
  try {
    const std::unique_ptr<Backend> backend =
        cpu.load(world, cpu.resolve(settings, workloadOf(world)));
    for (Body now; std::ssize(path) <= pointsOnPath && hostClockMs() < endMs;
         path.push_back(now.position)) {
      backend->advance(1, noFrame);
      backend->downloadBody(world.count() - 1, now);
    }
  } catch (const StepFault&) {  // NOLINT(bugprone-empty-catch)
    // It ends where it hits another body.
  }
  return path;
}

}  // namespace lockstep
