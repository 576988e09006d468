// [[joint]] and [[rope]].
#include <fmt/format.h>

#include <algorithm>

#include "engine/io/scene/tables.hpp"

namespace lockstep {
namespace {

JointKind readJointKind(const Section& section) {
  // In the order of JointKind.
  constexpr std::array<std::string_view, 5> names{"ball", "hinge", "slider", "fixed", "distance"};
  const auto* name = std::ranges::find(names, section.text("kind"));
  section.require(name != names.end(), "kind", fmt::format("be one of {}", fmt::join(names, ", ")));
  return static_cast<JointKind>(name - names.begin());
}

void readJoinedBodies(const Section& section, const SceneContext& context, JointRecipe& recipe) {
  if (!section.has("bodies")) section.lacks("its bodies");
  const TomlValue& list = section.get("bodies");
  section.require(
      list.type == TomlValue::Type::list && !list.items.empty() && list.items.size() <= 2, "bodies",
      "be a list of two, or of one that is joined to the world");
  recipe.body = context.bodies.find(list.items.back());
  if (list.items.size() == 2) recipe.base = context.bodies.find(list.items.front());
  recipe.isChain = section.flag("chain");
  section.require(!recipe.isChain || (!recipe.base && recipe.body.part), "chain",
                  "go with one name in bodies, of a body that has copies");
}

void readAnchors(const Section& section, JointRecipe& recipe) {
  const std::string_view given = section.oneOf({"anchor", "anchors"});
  if (recipe.joint.kind != JointKind::distance) {
    section.require(given != "anchors", "anchors",
                    "go with a distance joint; others have an anchor");
    if (!given.empty()) recipe.anchor = section.vector("anchor");
    return;
  }
  const bool toWorld = !recipe.base && !recipe.isChain;
  if (given == "anchors") {
    const std::vector<Vec3d> anchors = section.vectors("anchors");
    section.require(anchors.size() == 2, "anchors", "be a list of 2 points");
    recipe.anchorOnBase = anchors[0];
    recipe.anchor = anchors[1];
  } else if (toWorld) {
    recipe.anchorOnBase = section.vector("anchor");
  } else {
    section.require(given.empty(), "anchor",
                    "be written anchors = [first, second], for two bodies");
  }
}

void readLimits(const Section& section, JointDefinition& joint) {
  const TomlValue& list = section.get("limits");
  const auto isNumber = [](const TomlValue& v) {
    return v.type == TomlValue::Type::number && !std::isnan(v.number);
  };
  section.require(list.type == TomlValue::Type::list && list.items.size() == 2 &&
                      std::ranges::all_of(list.items, isNumber),
                  "limits",
                  fmt::format("be [lowest, highest]{}, where either may be -inf or inf",
                              joint.kind == JointKind::hinge ? " in degrees, with no unit" : ""));
  const double unit = joint.kind == JointKind::hinge ? std::numbers::pi / 180 : 1;
  joint.lowest = unit * list.items[0].number;
  joint.highest = unit * list.items[1].number;
  if (joint.kind == JointKind::distance) {
    section.require(joint.lowest >= 0 && joint.lowest <= joint.highest && joint.lowest < HUGE_VAL,
                    "limits", "be [shortest, longest], from 0 on");
  } else {
    section.require(joint.lowest <= 0 && joint.highest >= 0 && joint.lowest < joint.highest,
                    "limits", "be [lowest, highest] around 0, which is where the joint starts");
  }
}

Motor readMotor(const Section& joint, JointKind kind) {
  const std::string_view speed = kind == JointKind::hinge ? "angular_velocity" : "velocity";
  const std::string_view effort = kind == JointKind::hinge ? "torque" : "force";
  const Section motor = joint.inner("motor", {speed, effort});
  if (!motor.has(speed) && !motor.has(effort))
    motor.lacks(fmt::format("its {}, its {} or both", speed, effort));
  for (const std::string_view key : {speed, effort})
    motor.require(std::abs(motor.number(key, 0)) <= 1e100, key, "be of a moderate size");
  if (!motor.has(speed)) return {0, motor.number(effort), motor.number(effort)};
  const double most = motor.positive(effort, HUGE_VAL);
  return {motor.number(speed), -most, most};
}

}  // namespace

JointRecipe readJoint(const TomlValue& table, SceneContext& context) {
  const Section section(table, "[[joint]]",
                        {"kind", "bodies", "chain", "anchor", "anchors", "axis", "limits",
                         "restitution", "motor", "collide", "until", "name"});
  JointRecipe recipe;
  Joint& joint = recipe.joint;
  joint.kind = readJointKind(section);
  readJoinedBodies(section, context, recipe);
  readAnchors(section, recipe);
  const bool hasAxis = joint.kind == JointKind::hinge || joint.kind == JointKind::slider;
  if (hasAxis) recipe.axis = section.direction("axis");
  section.require(hasAxis || !section.has("axis"), "axis", "go with a hinge or a slider");
  for (const char* key : {"limits", "motor"}) {
    section.require(hasAxis || joint.kind == JointKind::distance || !section.has(key), key,
                    "go with a hinge, a slider or a distance joint");
  }
  if (section.has("limits")) readLimits(section, joint);
  if (section.has("motor")) joint.motor = readMotor(section, joint.kind);
  section.require(!joint.isRod() || !section.has("motor"), "motor", "have room between the limits");
  section.require(section.has("limits") || !section.has("restitution"), "restitution",
                  "go with limits");
  joint.restitution = section.within("restitution", 0, 1, 0);
  section.require(recipe.base || recipe.isChain || !section.flag("collide"), "collide",
                  "go with two bodies");
  joint.collides =
      section.has("collide") ? section.flag("collide") : joint.kind == JointKind::distance;
  joint.until = section.notNegative("until", HUGE_VAL);
  if (section.has("name")) joint.name = section.text("name");
  return recipe;
}

RopeRecipe readRope(const TomlValue& table, SceneContext& context) {
  const Section section(
      table, "[[rope]]",
      {"body", "anchor", "length", "material", "restitution", "motion", "until", "name"});
  Wall anchor{.point = section.vector("anchor"), .kind = WallKind::anchor};
  readWallKeys(section, context, anchor);
  const double length = section.has("length") ? section.positive("length") : 0;
  return {std::move(anchor), context.bodies.find(section.get("body")), length};
}

}  // namespace lockstep
