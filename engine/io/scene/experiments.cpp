// [[inlet]], [[outlet]] and [[measure]]: the tables that act on a region while the scene runs.
#include <fmt/format.h>

#include "engine/io/scene/tables.hpp"

namespace lockstep {
namespace {

// All that lies behind a plane.
Zone readHalfSpace(const Section& owner, std::string_view key) {
  const Section plane = owner.inner(key, {"point", "normal"});
  return {ZoneKind::halfSpace, plane.vector("point"), turningZTo(plane.direction("normal"))};
}

template <class Portal>
void readOpeningHours(const Section& section, Portal& portal) {
  portal.start = section.notNegative("start", 0);
  portal.until = section.positive("until", HUGE_VAL);
  section.require(portal.until > portal.start, "until", "be later than start");
}

}  // namespace

Zone readZone(const Section& owner, std::string_view kind) {
  Zone zone;
  if (kind == "box") {
    const Section box = owner.inner(kind, {"center", "half_extents", "orientation", "rotation"});
    zone = Region::box(box.vector("center"), box.extents("half_extents"), box.orientation());
  } else if (kind == "ball") {
    const Section ball = owner.inner(kind, {"center", "radius"});
    zone = Region::ball(ball.vector("center"), ball.positive("radius"));
  } else {
    const Section cylinder = owner.inner(kind, {"center", "radius", "half_length", "axis"});
    zone = Region::cylinder(cylinder.vector("center"), cylinder.direction("axis", Vec3d{0, 0, 1}),
                            cylinder.positive("radius"), cylinder.positive("half_length"));
  }
  if (!std::isfinite(length(zone.halfExtents))) owner.lacks("a smaller region");
  return zone;
}

Inlet readInlet(const TomlValue& table, SceneContext& context) {
  const Section section(table, "[[inlet]]",
                        joined({"rate", "mass_rate", "box", "ball", "cylinder", "count", "start",
                                "until", "velocity"},
                               grainKeys));
  const std::string_view kind = section.oneOf({"box", "ball", "cylinder"});
  if (kind.empty()) section.lacks("a region: a box, ball or cylinder");
  Inlet inlet{readZone(section, kind), readGrainMix(section, context),
              section.vector("velocity", Vec3d{})};
  const GrainMix& mix = inlet.grains;
  if (section.oneOf({"rate", "mass_rate"}) == "mass_rate") {
    // The mean of r³, for radii that are spread evenly.
    const double a = mix.smallestRadius;
    const double b = mix.largestRadius;
    const double meanMass =
        mix.density * Shape<double>::sphere(1).volume() * (a + b) * (a * a + b * b) / 4;
    inlet.rate = section.positive("mass_rate") / meanMass;
  } else {
    inlet.rate = section.positive("rate");
  }
  if (!std::isnormal(inlet.rate)) section.lacks("a more moderate rate");
  if (section.has("count")) inlet.count = section.whole("count", 1, INT32_MAX);
  readOpeningHours(section, inlet);
  const auto [x, y, z] = inlet.zone.halfExtents;
  for (int turn = 0; turn < std::ssize(mix.shapes); ++turn) {
    const double reach = mix.grain(turn, mix.largestRadius).outerRadius();
    section.require(
        reach <= std::min({x, y, z}), kind,
        fmt::format("be at least {:.6g} wide each way, for its largest grain", 2 * reach));
  }
  return inlet;
}

Outlet readOutlet(const TomlValue& table, SceneContext& /*context*/) {
  const Section section(table, "[[outlet]]",
                        {"box", "ball", "cylinder", "plane", "start", "until"});
  const std::string_view kind = section.oneOf({"box", "ball", "cylinder", "plane"});
  if (kind.empty()) section.lacks("a region: a box, ball, cylinder or plane");
  Outlet outlet{kind == "plane" ? readHalfSpace(section, kind) : readZone(section, kind)};
  readOpeningHours(section, outlet);
  return outlet;
}

GaugeRecipe readMeasure(const TomlValue& table, SceneContext& context) {
  const Keys kinds{"wall", "body", "joint", "flow", "box", "ball", "cylinder", "heap"};
  const Section section(table, "[[measure]]", joined({"name", "start"}, kinds));
  const std::string_view kind = section.oneOf(kinds);
  if (kind.empty()) section.lacks(fmt::format("one of {}", fmt::join(kinds, ", ")));
  GaugeRecipe recipe;
  Gauge& gauge = recipe.gauge;
  gauge.start = section.notNegative("start", 0);
  gauge.name = kind;
  if (kind == "wall" || kind == "body" || kind == "joint") {
    gauge.kind = kind == "wall"   ? GaugeKind::wall
                 : kind == "body" ? GaugeKind::body
                                  : GaugeKind::joint;
    const TomlValue& target = section.get(kind);
    recipe.target = (kind == "wall"   ? context.walls
                     : kind == "body" ? context.bodies
                                      : context.joints)
                        .find(target);
    gauge.name = recipe.target.part ? target.text : fmt::format("{}{}", kind, recipe.target.number);
  } else if (kind == "flow") {
    gauge.kind = GaugeKind::flow;
    gauge.zone = readHalfSpace(section, kind);
  } else if (kind == "heap") {
    const Section heap = section.inner(kind, {"point", "radius", "axis"});
    const Vec3d axis = heap.direction("axis", Vec3d{0, 0, 1});
    const double radius = heap.positive("radius");
    heap.require(std::isfinite(radius * radius), "radius", "be of a moderate size");
    // No heap is twice as high as its radius.
    gauge.kind = GaugeKind::heap;
    gauge.zone = Region::cylinder(heap.vector("point") + radius * axis, axis, radius, radius);
  } else {
    gauge.kind = GaugeKind::bulk;
    gauge.zone = readZone(section, kind);
  }
  if (section.has("name")) gauge.name = section.text("name");
  if (!context.measures.insert(gauge.name).second)
    table.fail(
        fmt::format("another [[measure]] is named '{}'; give each its own name", gauge.name));
  if (context.measures.size() > Gauge::most)
    table.fail(fmt::format("a scene holds at most {} measures", Gauge::most));
  return recipe;
}

}  // namespace lockstep
