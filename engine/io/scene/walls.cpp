// [[plane]], [[vessel]] and [[mesh]], and the prescribed motion that they share with fixed bodies.
#include <fmt/format.h>

#include "engine/io/scene/tables.hpp"

namespace lockstep {
namespace {

Section wallSection(const TomlValue& table, std::string name, const Keys& own) {
  return {table, std::move(name), joined(joined(own, materialKeys), {"motion", "until", "name"})};
}

}  // namespace

void readWallKeys(const Section& section, SceneContext& context, Wall& wall) {
  wall.material = context.materials.of(section);
  wall.motion = readMotion(section, section.vector("position", wall.point));
  wall.until = section.notNegative("until", HUGE_VAL);
  section.require(wall.motion.onCue || wall.motion.start <= wall.until, "until",
                  "be later than the start of its motion");
  if (section.has("name")) wall.name = section.text("name");
}

std::vector<ProfilePoint<double>> readProfile(const Section& section) {
  constexpr std::string_view form = "be a list of 2 or more points, each [radius, height]";
  const TomlValue& list = section.get("profile");
  section.require(list.type == TomlValue::Type::list && list.items.size() >= 2, "profile", form);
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
  const Section section = wallSection(table, "[[plane]]", {"point", "normal"});
  Wall plane{section.vector("point"), section.direction("normal")};
  readWallKeys(section, context, plane);
  return plane;
}

Wall readVessel(const TomlValue& table, SceneContext& context) {
  const Section section =
      wallSection(table, "[[vessel]]", {"profile", "point", "axis", "thickness"});
  Wall vessel{.point = section.vector("point", Vec3d{}),
              .axis = section.direction("axis", Vec3d{0, 0, 1}),
              .kind = WallKind::vessel,
              .profile = readProfile(section),
              .thickness = section.notNegative("thickness", 0)};
  readWallKeys(section, context, vessel);
  return vessel;
}

Wall readMesh(const TomlValue& table, SceneContext& context) {
  const Section section = wallSection(table, "[[mesh]]", meshKeys);
  Wall mesh = readPlacedMesh(section, context);
  readWallKeys(section, context, mesh);
  return mesh;
}

}  // namespace lockstep
