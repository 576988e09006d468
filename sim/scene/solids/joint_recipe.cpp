#include "sim/scene/solids/joint_recipe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/errors.hpp"
#include "sim/scene/solids/region.hpp"

namespace lockstep {
namespace {

constexpr double roundingInFiles = 1.001;

JointFrame inAxesOf(const World& world, int body, const JointFrame& frame) {
  if (body == theWorld) return frame;
  const Quaternion<double> back = inverse(world.rigidBodies[body].orientation);
  return {rotated(frame.anchor - world.bodies[body].position, back), composed(frame.axes, back)};
}

// Another body counts with its nearest image, but an anchor on the world is not repeated.
double takeDistance(Joint& joint, const World& world) {
  auto [moving, still] = framesOf(joint, world);
  if (joint.base == theWorld)
    still.anchor = joint.wall >= 0 ? world.walls[joint.wall].point : joint.onBase.anchor;
  joint.state.offset = moving.anchor - still.anchor;
  joint.state.coordinate = length(joint.state.offset);
  if (!std::isfinite(joint.state.coordinate)) throw InputError(outOfRange);
  return joint.state.coordinate;
}

// Without limits and without a motor, it is a rod of the length that it starts with.
void settleDistance(Joint& joint, const World& world) {
  const double distance = takeDistance(joint, world);
  if (joint.isTether() && joint.highest == HUGE_VAL && joint.lowest == -HUGE_VAL)
    joint.lowest = joint.highest = distance;
  if (joint.highest == 0)
    throw InputError("a distance joint needs two anchors that lie apart; use a ball joint");
  if (distance <= roundingInFiles * joint.highest && roundingInFiles * distance >= joint.lowest)
    return;
  throw InputError(fmt::format("limits must include {:.6g}, the distance at the start", distance));
}

}  // namespace

void addJoints(World& world, const JointRecipe& recipe, int body, int base, int count) {
  if (recipe.isChain && count < 2)
    throw InputError("a chain needs a body with copies, as line or arc makes them");
  if (recipe.isChain) base = body++;
  Joint joint = recipe.joint;
  const Vec3d center = world.bodies[body].position;
  const Vec3d baseCenter = base != theWorld ? world.bodies[base].position : center;
  const bool isDistance = joint.kind == JointKind::distance;
  const Vec3d usual = recipe.isChain && !isDistance ? 0.5 * (center + baseCenter) : center;
  const JointFrame frame{recipe.anchor.value_or(usual), turningZTo(recipe.axis)};
  joint.onBody = inAxesOf(world, body, frame);
  joint.onBase =
      inAxesOf(world, base,
               {isDistance ? recipe.anchorOnBase.value_or(baseCenter) : frame.anchor, frame.axes});
  for (int link = 0; link < (recipe.isChain ? count - 1 : 1); ++link) {
    Joint each = joint;
    each.body = body + link;
    each.base = base + link;
    if (each.body == each.base) throw InputError("a joint needs two different bodies");
    if (!world.canMove(each.body) && !world.canMove(each.base))
      throw InputError("one of a joint's bodies must not be fixed");
    if (link > 0) each.name.clear();
    // Copies along a spiral do not all lie alike, so the frame on each follows from the one before.
    if (link > 0 && !isDistance)
      each.onBody = inAxesOf(world, each.body, framesOf(each, world).second);
    if (isDistance) settleDistance(each, world);
    if (!isFinite(each.onBody.anchor) || !isFinite(each.onBase.anchor))
      throw InputError(outOfRange);
    world.joints.push_back(std::move(each));
  }
}

void addRope(World& world, int anchor, int body, double length) {
  if (!world.canMove(body)) throw InputError("a rope's body must not be fixed");
  Joint rope = ropeOf(world, anchor, body, length);
  const double distance = takeDistance(rope, world);
  if (length == 0) rope.highest = distance;
  if (rope.highest == 0) throw InputError("a rope needs a length if its body is at its anchor");
  if (distance > roundingInFiles * rope.highest) {
    throw InputError(
        fmt::format("length must be at least {:.6g}, the distance to the body", distance));
  }
  world.joints.push_back(std::move(rope));
}

}  // namespace lockstep
