#include "sim/step/checks.hpp"

#include <fmt/core.h>

#include <bit>
#include <limits>

#include "sim/constraints/sizing.hpp"
#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"
#include "sim/core/softening.hpp"
#include "sim/step/integrator_checks.hpp"

namespace lockstep {
namespace {

// A float's 24 bits without its limits of range, which the back end's units lift.
double roundToSingle(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(static_cast<double>(static_cast<float>(fraction)), exponent);
}

void requireApart(const World& world, const Settings& settings) {
  const auto refuse = [&](std::pair<int, int> pair, std::string_view when, std::string_view cure) {
    throw InputError(fmt::format(
        "bodies {} and {} are at the same point{}, where unsoftened gravity is infinite; {}",
        world.bodies[pair.first].id, world.bodies[pair.second].id, when, cure));
  };
  if (const auto pair = findCoincidentBodies(world, [](Vec3d v) { return v; })) {
    refuse(*pair, "", "give a softening above 0");
  }
  if (settings.precision == Precision::float64) return;
  const auto rounded = [](Vec3d v) {
    return Vec3d{roundToSingle(v.x), roundToSingle(v.y), roundToSingle(v.z)};
  };
  if (const auto pair = findCoincidentBodies(world, rounded)) {
    refuse(*pair, " in single precision", "use double precision or a softening above 0");
  }
}

// A shape's kind is read from its sizes, so one that rounds to 0 would change it.
void requireSizesInSingle(const World& world) {
  for (std::size_t i = 0; i < world.rigidBodies.size(); ++i) {
    const Shape<double>& shape = world.rigidBodies[i].shape;
    if (shape.isPoint() || shape.innerRadius() >= std::numeric_limits<float>::min()) continue;
    throw InputError(fmt::format(
        "body {} is too small for single precision; use double precision or other units",
        formatId(world.bodies[i].id)));
  }
}

// Solids at one place all touch each other, so the work would grow with the square of their number.
// Those of like size are counted by cells no wider than their radius. Cells share counters by a
// hash, which by chance puts nowhere near so many on one.
void requireUncrowded(const World& world) {
  constexpr int mostInCell = 32;
  std::vector<std::uint8_t> counts(std::bit_ceil(4 * world.rigidBodies.size()));
  forEachFreeRigidBody(world, [&](const Body& body, const RigidBody& rigidBody) {
    const int level = std::ilogb(rigidBody.shape.innerRadius());
    const Vec3d cell = std::ldexp(1.0, -level) * body.position;
    auto hash = static_cast<std::uint64_t>(level);
    for (const double along : {cell.x, cell.y, cell.z}) {
      hash = (hash ^ std::bit_cast<std::uint64_t>(std::floor(along) + 0.5)) * 0x9e3779b97f4a7c15U;
      hash = (hash ^ hash >> 32U) * 0xd6e8feb86659fd93U;
      hash ^= hash >> 32U;
    }
    if (++counts[hash & (counts.size() - 1)] <= mostInCell) return;
    throw InputError(fmt::format(
        "body {} and {} or more others lie inside each other, near ({:.6g}, {:.6g}, {:.6g}); "
        "check that each has its own position, in the unit of its size",
        body.id, mostInCell, body.position.x, body.position.y, body.position.z));
  });
}

// A body meets only the nearest image of another. A fixed or joined one may be wider, as a lid is.
void requireRoomInPeriod(const World& world, const Settings& settings) {
  const Vec3d period = world.periodic.period;
  if (!world.periodic.repeats()) return;
  if (settings.gravitationalConstant != 0)
    throw InputError("mutual gravity does not reach across periodic sides; set G = 0");
  double shortest = HUGE_VAL;
  for (const double size : {period.x, period.y, period.z}) {
    if (size > 0) shortest = std::min(shortest, size);
  }
  std::vector<bool> held(world.bodies.size());
  for (const Joint& joint : world.joints) held[joint.body] = true;
  forEachFreeRigidBody(world, [&](const Body& body, const RigidBody& rigidBody) {
    const double width = 2 * rigidBody.shape.outerRadius();
    if (width <= shortest / 2 || held[&body - world.bodies.data()]) return;
    throw InputError(fmt::format(
        "body {} is {:.6g} across, and so could touch another on both sides of a period of {:.6g}; "
        "make the period at least twice as long as a free body",
        formatId(body.id), width, shortest));
  });
}

}  // namespace

void requireWellPosed(const World& world, const Settings& settings) {
  constexpr int mostMaterials = 1 << 22;  // as BodyTraits holds them
  if (world.materialCount() > mostMaterials) {
    throw InputError(fmt::format(
        "it has {} materials, and the limit is {}; each other friction or restitution makes one",
        world.materialCount(), mostMaterials));
  }
  if (settings.precision == Precision::float32) requireSizesInSingle(world);
  requireUncrowded(world);
  requireIntegratorToSuit(settings, world);
  requireRoomInPeriod(world, settings);
  const auto unsoftened = [&](const Body& body) { return softeningOf(body, settings) == 0; };
  if (settings.gravitationalConstant == 0) return;
  if (std::all_of(world.bodies.begin(), world.bodies.end(), unsoftened))
    return requireApart(world, settings);
  World points;
  std::copy_if(world.bodies.begin(), world.bodies.end(), std::back_inserter(points.bodies),
               unsoftened);
  requireApart(points, settings);
}

bool wantsTree(const Settings& settings, const Workload& workload, double directBodies) {
  const double most = settings.precision == Precision::float32 ? directBodies : 4 * directBodies;
  if (settings.integrator == Integrator::block) return true;
  return !followsEncounters(settings.integrator) &&
         1.0 * workload.bodies * (workload.bodies - workload.massless) > most * most;
}

bool changesAccuracy(const Settings& before, const Settings& after) {
  const auto theta = [](const Settings& each) {
    return each.kernel == treeKernel ? each.theta : -1;
  };
  return theta(before) != theta(after);
}

Settings resolveKernelAndSolver(Settings settings, const Workload& workload,
                                std::string_view bestKernel) {
  settings.forces = workload.forces;
  if (settings.kernel == automatic) settings.kernel = bestKernel;
  if (settings.solver == automatic)
    settings.solver = chooseSolver(workload, settings.limits.iterations);
  if (settings.gravitationalConstant == 0) settings.kernel = notUsed;
  if (!workload.rigid) settings.solver = notUsed;
  if (workload.rigid && settings.dt < 0) {
    throw InputError("dt must be positive with contact, because friction cannot be run backwards");
  }
  requireIntegratorToSuit(settings, workload);
  if (followsEncounters(settings.integrator)) settings.precision = Precision::float64;
  return settings;
}

void requireRoom(const Settings& resolved, const Workload& workload, double scratchPerBody,
                 bool denseSolver, double available) {
  const double realSize = resolved.precision == Precision::float32 ? sizeof(float) : sizeof(double);
  const double realsPerBody = workload.rigid ? 210 : 32;
  const double forBodies = workload.bodies * (realsPerBody * realSize + scratchPerBody);
  requireMemory(fmt::format("{} bodies", workload.bodies), forBodies, "this back end", available);
  if (!workload.rigid) return;
  const int capacity = contactCapacityFor(workload.bodies, workload.contacts);
  requireContactMemory(capacity, resolved.precision, available - forBodies);
  if (denseSolver)
    requireMatrixMemory(workload.blocksPerContact * capacity, resolved.precision,
                        available - forBodies);
}

std::string describeFault(const StepStatus& status, const SolverLimits& limits, bool rigid,
                          std::span<const std::int64_t> bodyIds) {
  if (status.faultKind() == Fault::solverDiverged) {
    return fmt::format("the contact solver diverged at relaxation {}; 1 is safe",
                       limits.relaxation);
  }
  if (status.faultKind() == Fault::stepTooLong) {
    // A dt that is given is not divided for gravity, and would step over the encounter.
    return fmt::format(
        "something moves too fast for {} inner steps to follow; {}", 1 << Subdivision::mostHalvings,
        rigid ? "give a smaller dt"
              : "give a softening, or use integrator adaptive or hermite if no force is added");
  }
  if (status.faultKind() == Fault::motorBlocked) {
    return fmt::format(
        "the motor of joint {} is blocked, and its force has no limit; give it a force or torque",
        status.faultBody());
  }
  if (status.faultKind() == Fault::stopped) return "it was interrupted";
  if (status.faultKind() == Fault::collision) {
    return fmt::format(
        "body {} came so close to another that no inner step is short enough; give a softening",
        bodyIds[status.faultBody()]);
  }
  return fmt::format("the {} of body {} is no longer finite; try a smaller dt or more softening",
                     status.faultKind() == Fault::badPosition ? "position" : "velocity",
                     bodyIds[status.faultBody()]);
}

}  // namespace lockstep
