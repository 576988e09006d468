// [[plane]], [[vessel]] and [[rope]], and the prescribed motion that they share with fixed bodies.
#include <fmt/format.h>

#include "engine/io/scene/tables.hpp"

namespace lockstep {
namespace {

// Reads the keys that every kind of wall has.
Wall readWall(const Section& section, WallKind kind, Vec3d point, SceneContext& context) {
  return {.point = point,
          .kind = kind,
          .material = context.materials.of(section),
          .motion = readMotion(section, point),
          .name = section.has("name") ? section.text("name") : ""};
}

std::vector<ProfilePoint<double>> readProfile(const Section& vessel) {
  constexpr std::string_view form = "be a list of 2 or more points, each [radius, height]";
  const TomlValue& list = vessel.get("profile");
  vessel.require(list.type == TomlValue::Type::list && list.items.size() >= 2, "profile", form);
  std::vector<ProfilePoint<double>> profile;
  for (const TomlValue& item : list.items) {
    if (item.type != TomlValue::Type::list || item.items.size() != 2)
      item.fail(fmt::format("profile must {}", form));
    const ProfilePoint<double> point{finiteNumber(item.items[0], "a profile's radius"),
                                     finiteNumber(item.items[1], "a profile's height")};
    if (point.radius < 0) item.fail("a profile's radius must not be negative");
    if (!profile.empty() && point.radius == profile.back().radius &&
        point.height == profile.back().height)
      item.fail("each point of a profile must differ from the one before");
    profile.push_back(point);
  }
  return profile;
}

int partNamed(const TomlValue& name, const std::map<std::string, int>& parts) {
  if (const auto found = parts.find(name.text); found != parts.end()) return found->second;
  std::vector<std::string_view> names;
  names.reserve(parts.size());
  for (const auto& each : parts) names.push_back(each.first);
  name.fail(fmt::format("no body is named '{}'; {}{}", name.text,
                        names.empty() ? "give one a name" : "there are ", fmt::join(names, ", ")));
}

}  // namespace

Motion readMotion(const Section& owner, Vec3d home) {
  if (!owner.has("motion")) return {};
  const Section section = owner.inner("motion", {"velocity", "angular_velocity", "pivot", "start",
                                                 "duration", "frequency", "eased", "on_cue"});
  const bool onCue = section.flag("on_cue");
  const Motion motion{.velocity = section.vector("velocity", Vec3d{}),
                      .angularVelocity = section.vector("angular_velocity", Vec3d{}),
                      .pivot = section.vector("pivot", home),
                      .start = section.notNegative("start", onCue ? HUGE_VAL : 0),
                      .duration = section.positive("duration", HUGE_VAL),
                      .frequency = section.notNegative("frequency", 0),
                      .eased = section.flag("eased"),
                      .onCue = onCue};
  if (!section.has("velocity") && !section.has("angular_velocity"))
    section.lacks("a velocity or an angular_velocity");
  section.require(!motion.eased || section.has("duration"), "eased", "go with a duration");
  section.require(!motion.onCue || section.has("duration"), "on_cue", "go with a duration");
  section.require(!motion.eased || motion.frequency == 0, "eased", "not go with a frequency");
  return motion;
}

Wall readPlane(const TomlValue& table, SceneContext& context) {
  const Section section(
      table, "[[plane]]",
      {"point", "normal", "material", "friction", "restitution", "motion", "name"});
  Wall plane = readWall(section, WallKind::plane, section.vector("point"), context);
  plane.axis = section.direction("normal");
  return plane;
}

Wall readVessel(const TomlValue& table, SceneContext& context) {
  const Section section(table, "[[vessel]]",
                        {"profile", "point", "axis", "thickness", "material", "friction",
                         "restitution", "motion", "name"});
  Wall vessel = readWall(section, WallKind::vessel, section.vector("point", Vec3d{}), context);
  vessel.axis = section.direction("axis", vessel.axis);
  vessel.profile = readProfile(section);
  vessel.thickness = section.notNegative("thickness", 0);
  return vessel;
}

RopeRecipe readRope(const TomlValue& table, SceneContext& context) {
  const Section section(table, "[[rope]]",
                        {"body", "anchor", "length", "material", "restitution", "motion", "name"});
  RopeRecipe rope{readWall(section, WallKind::rope, section.vector("anchor"), context)};
  if (section.has("length")) rope.wall.length = section.positive("length");
  const TomlValue& body = section.get("body");
  const bool byName = body.type == TomlValue::Type::string;
  section.require(byName || body.type == TomlValue::Type::number, "body",
                  "be a body's number or its name");
  if (byName) rope.part = partNamed(body, context.namedBodies);
  rope.wall.body = byName ? 0 : section.whole("body", 0, maxBodies);
  return rope;
}

}  // namespace lockstep
