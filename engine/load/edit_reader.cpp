#include "engine/load/edit_reader.hpp"

#include <fmt/format.h>

#include <charconv>

#include "engine/io/scene/materials.hpp"
#include "engine/io/scene/units.hpp"
#include "engine/load/definitions.hpp"
#include "engine/load/edit_additions.hpp"
#include "sim/core/body_id.hpp"
#include "sim/scene/solids/throw.hpp"

namespace lockstep {
namespace {

const Keys keysOfBody{"body",        "mass",     "position", "velocity", "angular_velocity",
                      "orientation", "rotation", "grow",     "material"};
const Keys keysOfWall{"wall", "point", "normal", "material"};

class EditReader {
 public:
  EditReader(const TomlValue& table, const EditedRun& run)
      : table_(table), run_(run), scene_(run.backend.scene()) {}

  [[nodiscard]] Happening add() const { return readAdditions(table_, run_); }

  [[nodiscard]] Happening change() const {
    if (table_.find("body") != nullptr) return changeBody(Section(table_, "it", keysOfBody));
    if (!scene_.isRigid()) throw InputError("it needs a body, since this scene has no solids");
    if (table_.find("wall") != nullptr) {
      const Section section(table_, "it", keysOfWall);
      return WorldEdit{.walls = {{wallIn(section), changedWall(section)}}};
    }
    const Section section(table_, "it",
                          joined({"body", "wall", "material", "gravity"}, surfaceKeys));
    const auto isGiven = [&](std::string_view key) { return section.has(key); };
    WorldEdit edit;
    if (section.has("gravity")) edit.field = section.vector("gravity");
    if (std::ranges::none_of(surfaceKeys, isGiven)) return edit;
    for (int index = 0; Material material : scene_.materials) {
      material.surface = readSurface(section, material.surface);
      if (materialIn(section).value_or(index) == index)
        edit.materials.emplace_back(index, material);
      ++index;
    }
    return edit;
  }

  [[nodiscard]] Happening copy() const {
    if (table_.find("wall") != nullptr) {
      Wall wall = changedWall(Section(table_, "it", keysOfWall));
      wall.name.clear();
      return WorldEdit{.walls = {{static_cast<int>(scene_.walls.size()), std::move(wall)}}};
    }
    const Section section(table_, "it", {"body", "wall", "position", "velocity"});
    const int body = bodyIn(section);
    if (!run_.world.canMove(body)) throw InputError("a fixed body cannot be copied");
    NewBody copied{run_.world.bodies[body]};
    run_.backend.downloadBody(body, copied.body);
    if (scene_.isRigid()) {
      copied.rigidBody = {.shape = run_.world.rigidBodies[body].shape,
                          .material = scene_.materialOf[body]};
      for (const PlacedSolid& near :
           run_.backend.solidsNear(Zone::ball(copied.body.position, scene_.innerRadii[body]))) {
        if (near.body == body) copied.rigidBody.orientation = near.orientation;
      }
    }
    const bool findsPlace = isSolid(body) && !section.has("position");
    copied.body.position = findsPlace ? freePlaceNear(run_.world, run_.backend,
                                                      copied.body.position, scene_.outerRadii[body])
                                      : section.vector("position");
    copied.body.velocity = section.vector("velocity", copied.body.velocity);
    copied.body.step = 0;
    if (isSolid(body)) copied.body.system = addedSystem;
    return WorldEdit{.added = {copied}};
  }

  [[nodiscard]] Happening remove() const {
    const Section section(table_, "it", {"body", "wall"});
    if (section.oneOf({"body", "wall"}) != "wall") return WorldEdit{.removed = {bodyIn(section)}};
    // It keeps its number, and whatever measures it.
    Wall wall = scene_.walls[wallIn(section)];
    wall.until = 0;
    return WorldEdit{.walls = {{wallIn(section), std::move(wall)}}};
  }

  [[nodiscard]] Happening hold() const {
    const Section section(table_, "it", {"body", "position", "duration"});
    const int body = bodyIn(section);
    if (!isFreeSolid(body)) throw InputError("only a solid that can move can be held");
    return Grip{scene_.ids[body], section.vector("position"),
                section.positive("duration", 20 * std::abs(run_.options.settings.dt))};
  }

  [[nodiscard]] Happening stir() const {
    const Section section(table_, "it", {"position", "radius", "velocity"});
    if (!scene_.isRigid()) throw InputError("this scene has no solids to stir");
    const Zone ball = Zone::ball(section.vector("position"), section.positive("radius"));
    const Vec3d velocity = section.vector("velocity");
    WorldEdit edit;
    for (const PlacedSolid& near : run_.backend.solidsNear(ball)) {
      if (isFreeSolid(near.body) && ball.depthOf(near.position) > 0)
        edit.changes.push_back({.body = near.body, .velocity = velocity});
    }
    return edit;
  }

  [[nodiscard]] Happening land() const {
    return Landing{Section(table_, "it", {"until"}).number("until")};
  }

 private:
  [[nodiscard]] bool isSolid(int body) const {
    return scene_.isRigid() && scene_.innerRadii[body] > 0;
  }
  [[nodiscard]] bool isFreeSolid(int body) const {
    return isSolid(body) && run_.world.canMove(body);
  }

  [[nodiscard]] int bodyIn(const Section& section) const {
    if (!section.has("body")) section.lacks("a body, by its id or its name");
    const TomlValue& value = section.get("body");
    for (const auto& [body, name] : run_.world.names) {
      if (value.type == TomlValue::Type::string && name == value.text) return body;
    }
    if (value.type == TomlValue::Type::string)
      throw InputError(fmt::format("no body is named '{}'; give its id", value.text));
    std::int64_t id = 0;
    const char* const end = value.text.data() + value.text.size();
    const auto [stop, error] = std::from_chars(value.text.data(), end, id);
    section.require(stop == end && error == std::errc(), "body", "be an id or a name");
    return placeOfId(scene_.ids, id);
  }

  [[nodiscard]] int wallIn(const Section& section) const {
    const TomlValue& value = section.get("wall");
    const auto named = std::ranges::find(scene_.walls, value.text, &Wall::name);
    if (scene_.walls.empty()) throw InputError("this scene has no walls");
    if (value.type == TomlValue::Type::string && named == scene_.walls.end())
      throw InputError(fmt::format("no wall is named '{}'", value.text));
    const int wall = value.type == TomlValue::Type::string
                         ? static_cast<int>(named - scene_.walls.begin())
                         : section.whole("wall", 0, static_cast<int>(scene_.walls.size()) - 1);
    section.require(scene_.walls[wall].kind != WallKind::anchor, "wall", "not be a rope's anchor");
    return wall;
  }

  [[nodiscard]] std::optional<int> materialIn(const Section& section) const {
    if (!section.has("material")) return std::nullopt;
    return section.whole("material", 0, static_cast<int>(scene_.materials.size()) - 1);
  }

  [[nodiscard]] Wall changedWall(const Section& section) const {
    Wall wall = scene_.walls[wallIn(section)];
    const Vec3d point = section.vector("point", wall.point);
    wall.motion.pivot += point - wall.point;
    wall.point = point;
    section.require(!section.has("normal") || wall.kind != WallKind::mesh, "normal",
                    "not be given for a mesh");
    if (section.has("normal")) wall.axis = section.direction("normal");
    wall.material = materialIn(section).value_or(wall.material);
    return wall;
  }

  [[nodiscard]] WorldEdit changeBody(const Section& section) const {
    const int body = bodyIn(section);
    for (const char* key : {"angular_velocity", "orientation", "rotation", "grow", "material"})
      section.require(!section.has(key) || isSolid(body), key, "be left out for a point mass");
    for (const char* key : {"velocity", "angular_velocity", "orientation", "rotation"})
      section.require(!section.has(key) || run_.world.canMove(body), key,
                      "be left out for a fixed body");
    const auto vector = [&](std::string_view key) {
      return section.has(key) ? std::optional(section.vector(key)) : std::nullopt;
    };
    BodyChange change{.body = body,
                      .position = vector("position"),
                      .velocity = vector("velocity"),
                      .angularVelocity = vector("angular_velocity"),
                      .material = materialIn(section)};
    if (section.has("mass"))
      change.mass = isFreeSolid(body) ? section.positive("mass") : section.notNegative("mass", 0);
    if (section.has("orientation") || section.has("rotation"))
      change.orientation = section.orientation();
    if (section.has("grow")) change.growth = section.within("grow", 1e-3, 1e3, 1);
    return {.changes = {change}};
  }

  const TomlValue& table_;
  const EditedRun& run_;
  const SceneData& scene_;
};

// Its lines would mean nothing to the user, so the messages name the edit instead.
template <class Read>
auto naming(const Assignment& event, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    std::string_view cause = error.what();
    if (cause.starts_with("line 1: ")) cause.remove_prefix(std::string_view("line 1: ").size());
    throw InputError(fmt::format("{}={}: {}", event.name(), event.text(), cause));
  }
}

// The table, and the units that follow it.
std::pair<TomlValue, std::string> parseEdit(const Assignment& event) {
  const std::string text = event.text();
  const std::size_t end = text.rfind('}') + 1;
  TomlValue root = parseToml("edit = " + text.substr(0, end));
  if (root.items.size() != 1) throw InputError("it must be one table in braces");
  return {std::move(root.items.front()),
          text.substr(std::min(text.find_first_not_of(' ', end), text.size()))};
}

}  // namespace

std::string vectorText(Vec3d vector) {
  return fmt::format("[{}, {}, {}]", vector.x, vector.y, vector.z);
}

Assignment Grip::event() const {
  return eventOf("hold", fmt::format("{{ body = {}, position = {}, duration = {} }}", body,
                                     vectorText(target), duration));
}

Happening readEdit(const Assignment& event, const EditedRun& run) {
  if (event.name() == "event") return Cue{};
  return naming(event, [&]() -> Happening {
    auto [table, units] = parseEdit(event);
    if (!units.empty()) {
      if (!run.options.scale.physical()) throw InputError("it names units, and this run has none");
      convertQuantities(table, conversionBetween(parseUnitSystem(units), run.options.scale));
    }
    resolveQuantities(table, run.options.units);
    const EditReader reader(table, run);
    const std::string_view verb = event.name();
    if (verb == "add") return reader.add();
    if (verb == "change") return reader.change();
    if (verb == "copy") return reader.copy();
    if (verb == "remove") return reader.remove();
    if (verb == "hold") return reader.hold();
    if (verb == "stir") return reader.stir();
    if (verb == "land") return reader.land();
    if (!table.items.empty()) throw InputError("it takes no keys");
    return verb == "release" ? Happening(Release{}) : RefreshForces{};
  });
}

void requireWellFormedEdit(const Assignment& event, const World& world) {
  naming(event, [&] {
    if (event.name() == "event") return requireCuedMotion(world);
    parseEdit(event);
  });
}

std::string draggedBy(const Assignment& change) {
  const std::string_view verb = change.name();
  if (verb == "stir") return "a pile";
  if (verb != "hold" && verb != "change") return {};
  const TomlValue table = parseEdit(change).first;
  for (const auto& [subject, place] : {std::pair("body", "position"), std::pair("wall", "point")}) {
    const TomlValue* const named = table.find(subject);
    if (named != nullptr && table.find(place) != nullptr)
      return fmt::format("{} {} {}", verb, subject, named->text);
  }
  return {};
}

bool changesWholeWorld(const Assignment& change) {
  if (change.name() != "change") return false;
  const TomlValue table = parseEdit(change).first;
  return table.find("body") == nullptr && table.find("wall") == nullptr;
}

}  // namespace lockstep
