#include "tests/fuzz/checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/errors.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::fuzz {
namespace {

bool isIndex(int index, std::ptrdiff_t count) { return index >= 0 && index < count; }

bool isUnit(Vec4<double> v) { return std::abs(dot(v.xyz(), v.xyz()) + v.w * v.w - 1) < 1e-3; }

void checkRigidBodies(const World& world) {
  check(!world.isRigid() || world.rigidBodies.size() == world.bodies.size(),
        "each body has a solid");
  std::vector<bool> fixed(world.rigidBodies.size());
  for (const KinematicBody& each : world.kinematicBodies) {
    check(isIndex(each.body, std::ssize(fixed)), "a fixed body is a solid");
    fixed[each.body] = true;
  }
  for (std::size_t i = 0; i < world.rigidBodies.size(); ++i) {
    const RigidBody& rigidBody = world.rigidBodies[i];
    // A point mass among solids.
    if (rigidBody.shape.isPoint()) continue;
    check(rigidBody.shape.innerRadius() > 0 && std::isfinite(rigidBody.shape.outerRadius()),
          "a solid has a size");
    check(isUnit(rigidBody.orientation), "an orientation has unit length");
    check(isFinite(rigidBody.angularVelocity), "a spin is finite");
    check(isIndex(rigidBody.material, world.materialCount()), "a solid's material exists");
    check(fixed[i] || world.bodies[i].mass > 0, "a free solid has mass");
  }
}

void checkWalls(const World& world) {
  for (const Wall& wall : world.walls) {
    check(isFinite(wall.point) && isUnit(extend(wall.axis)), "a wall has a place and an axis");
    check(isIndex(wall.material, world.materialCount()), "a wall's material exists");
    check(wall.kind != WallKind::vessel || wall.profile.size() >= 2, "a vessel has a profile");
    check((wall.kind == WallKind::mesh) == (wall.mesh != nullptr), "a mesh has triangles");
  }
  for (const Joint& joint : world.joints) {
    check(isIndex(joint.body, std::ssize(world.rigidBodies)), "a joint has a body");
    check(joint.lowest <= joint.highest, "a joint's limits are in order");
  }
}

}  // namespace

void check(bool holds, std::string_view promise) {
  if (!holds) throw std::logic_error(fmt::format("it does not hold that {}", promise));
}

bool accepts(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const InputError& error) {
    check(*error.what() != '\0', "a refusal gives its cause");
    return false;
  }
}

void checkWorld(const World& world) {
  check(std::isfinite(world.time) && isFinite(world.field), "the time and the field are finite");
  for (const Body& body : world.bodies) {
    check(std::isfinite(body.mass) && body.mass >= 0, "a mass is finite and not negative");
    check(isFinite(body.position) && isFinite(body.velocity), "a body's state is finite");
    check(std::isfinite(body.softening), "a softening is finite");
  }
  for (const auto& named : world.names)
    check(isIndex(named.first, world.count()), "a name belongs to a body");
  checkRigidBodies(world);
  checkWalls(world);
  for (const CachedContact& contact : world.contacts) {
    check(isIndex(contact.body, std::ssize(world.rigidBodies)) && contact.body < contact.partner &&
              isIndex(contact.partner, world.count() + std::ssize(world.walls)),
          "a contact joins a solid to a later one, or to a wall");
  }
}

void checkProblem(const BlockProblem& problem) {
  check(std::ssize(problem.friction) == problem.count() &&
            std::ssize(problem.rowStart) == problem.count() + 1 &&
            problem.rowStart.back() == std::ssize(problem.blocks) &&
            problem.columns.size() == problem.blocks.size(),
        "a problem's sizes agree");
  for (int row = 0; row < problem.count(); ++row) {
    check(isFinite(problem.constant[row]), "c is finite");
    check(std::isfinite(problem.friction[row]) && problem.friction[row] >= 0, "friction is sound");
    const std::span columns(problem.columns.begin() + problem.rowStart[row],
                            problem.columns.begin() + problem.rowStart[row + 1]);
    check(std::ranges::count(columns, row) == 1 && columns.front() >= 0 &&
              columns.back() < problem.count() &&
              std::ranges::adjacent_find(columns, std::greater_equal{}) == columns.end(),
          "a row has its diagonal, among ascending columns");
  }
  for (const Mat3<double>& block : problem.blocks)
    check(isFinite(block.x) && isFinite(block.y) && isFinite(block.z), "G is finite");
}

void loadAndStep(const std::string& input, Layer user) {
  // A file may rightly ask for a step that takes hours, or for a thousand threads.
  for (const Assignment& cheap :
       test::parse("backend=cpu threads=1 integrator=leapfrog solver=sor-colored iterations=2 "
                   "gas=collisionless isolated=on"))
    user.add(cheap);
  Platforms platforms;
  RunSpec scene = loadScene(input, user, platforms);
  checkWorld(scene.world);
  const Settings& settings = scene.options.settings;
  check(std::isfinite(settings.dt) && settings.dt != 0, "dt is finite and not 0");
  check(std::isfinite(settings.softening) && std::isfinite(settings.gravitationalConstant),
        "the softening and G are finite");

  Engine simulation(platforms, std::move(scene));
  if (simulation.refusal()) return;
  try {
    test::advanced(simulation, 1);
  } catch (const std::runtime_error& error) {
    // Sound numbers may still overflow, and the run then has to say so.
    if (!std::string_view(error.what()).starts_with("step ")) throw;
  }
}

}  // namespace lockstep::fuzz
