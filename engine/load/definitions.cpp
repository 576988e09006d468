#include "engine/load/definitions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

void requireThat(bool holds, const char* what) {
  if (!holds) throw InputError(what);
}

// Calls convert(item) for each item, and names the one that fails.
template <class Item, class Convert>
void forEachDefinition(std::string_view kind, const std::vector<Item>& items, Convert convert) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    try {
      convert(items[i]);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}: {}", kind, i, error.what()));
    }
  }
}

Vec3d finiteVector(const Vector3& v, std::string_view name) {
  const Vec3d result{v[0], v[1], v[2]};
  if (!isFinite(result)) throw InputError(fmt::format("its {} must be finite", name));
  return result;
}

double checkedMass(double mass, bool isSolid) {
  requireThat(std::isfinite(mass) && mass >= 0, "its mass must be finite, and not negative");
  requireThat(mass > 0 || !isSolid, "a solid's mass must be above 0");
  return mass;
}

Quaternion<double> unitQuaternion(const Rotation& rotation) {
  const Quaternion<double> q{rotation.x, rotation.y, rotation.z, rotation.w};
  const double square = dot(q.xyz(), q.xyz()) + q.w * q.w;
  requireThat(std::isnormal(square), "its orientation must be finite, and not zero");
  // One that was read from a simulation keeps its bits.
  return std::abs(square - 1) < 1e-14 ? q : normalized(q);
}

// It may become a field of a CSV file.
const std::string& checkedName(const std::string& name) {
  requireThat(name.find_first_of(std::string_view(",\"\r\n\0", 5)) == std::string::npos,
              "its name must be one line, with no comma or quote in it");
  return name;
}

Shape<double> shapeOfSolid(const Solid& solid) {
  Shape<double> shape{};
  if (const auto* sphere = std::get_if<SphereShape>(&solid.shape))
    shape = Shape<double>::sphere(sphere->radius);
  if (const auto* capsule = std::get_if<CapsuleShape>(&solid.shape)) {
    requireThat(capsule->halfLength >= 0, "its half length must not be negative");
    shape = Shape<double>::capsule(capsule->radius, capsule->halfLength);
  }
  if (const auto* box = std::get_if<BoxShape>(&solid.shape))
    shape.halfExtents = finiteVector(box->halfExtents, "half extents");
  requireThat(shape.innerRadius() > 0 && std::isfinite(shape.outerRadius()),
              "its size must be finite, and above 0");
  return shape;
}

// Finds the material for a surface, or adds one.
class MaterialFinder {
 public:
  MaterialFinder(const std::vector<Material>& existing, const std::vector<MaterialPair>& pairs,
                 std::vector<std::pair<int, Material>>& added)
      : existingCount_(static_cast<int>(existing.size())),
        added_(added),
        usual_(existing.front().surface) {
    // One with a colour or a pair is more than its surface.
    std::vector<bool> paired(existing.size());
    for (const MaterialPair& pair : pairs) paired[pair.first] = paired[pair.second] = true;
    for (int i = 0; i < existingCount_; ++i) {
      const auto& [surface, color] = existing[i];
      if (!color && !paired[i]) known_.try_emplace(surface, i);
    }
  }

  int find(const std::optional<SurfaceProperties>& surface) {
    if (!surface) return 0;
    const auto [friction, restitution, rolling, spinning] = *surface;
    requireThat(std::isfinite(friction) && friction >= 0,
                "its friction must be finite, and not negative");
    requireThat(restitution >= 0 && restitution <= 1, "its restitution must be from 0 to 1");
    const Surface<double> whole{friction, restitution, rolling.value_or(usual_.rolling),
                                spinning.value_or(usual_.spinning)};
    requireThat(
        std::isfinite(whole.rolling + whole.spinning) && whole.rolling >= 0 && whole.spinning >= 0,
        "its rolling and spinning friction must be finite, and not negative");
    const auto [entry, isNew] =
        known_.try_emplace(whole, existingCount_ + static_cast<int>(added_.size()));
    if (isNew) added_.emplace_back(entry->second, Material{.surface = whole});
    return entry->second;
  }

 private:
  int existingCount_;
  std::vector<std::pair<int, Material>>& added_;
  Surface<double> usual_;
  std::map<Surface<double>, int> known_;
};

NewBody newBodyOf(const PointMass& point) {
  const double softening = point.softening.value_or(0);
  requireThat(std::isfinite(softening) && softening >= 0,
              "its softening must be finite, and not negative");
  requireThat(std::isfinite(point.radius) && point.radius >= 0,
              "its radius must be finite, and not negative");
  return {{.mass = checkedMass(point.mass, false),
           .position = finiteVector(point.position, "position"),
           .velocity = finiteVector(point.velocity, "velocity"),
           .softening = point.softening.value_or(-1),
           .radius = point.radius},
          {},
          checkedName(point.name)};
}

NewBody newBodyOf(const Solid& solid, MaterialFinder& materials) {
  return {{.mass = checkedMass(solid.mass, true),
           .position = finiteVector(solid.position, "position"),
           .velocity = finiteVector(solid.velocity, "velocity"),
           .component = Component::solid},
          {.shape = shapeOfSolid(solid),
           .angularVelocity = finiteVector(solid.angularVelocity, "angular velocity"),
           .orientation = unitQuaternion(solid.orientation),
           .material = materials.find(solid.surface)},
          checkedName(solid.name)};
}

// Finds bodies by id. Ids mostly rise, so it bisects, and looks at every body only if that fails.
class PlaceFinder {
 public:
  explicit PlaceFinder(const std::vector<std::int64_t>& ids) : ids_(ids) {}

  int find(BodyId id) {
    const auto count = static_cast<int>(ids_.size());
    // A whole array of updates names the bodies in their order.
    if (next_ >= count || ids_[next_] != id) next_ = lowerBound(ids_.data(), 0, count, id);
    if (next_ >= count || ids_[next_] != id) next_ = search(id);
    return next_++;
  }

 private:
  int search(BodyId id) {
    constexpr int searchesBeforeIndex = 16;
    if (++searches_ == searchesBeforeIndex) {
      for (int place = 0; place < std::ssize(ids_); ++place) index_.try_emplace(ids_[place], place);
    }
    if (const auto found = index_.find(id); found != index_.end()) return found->second;
    return placeOfId(ids_, id);
  }

  const std::vector<std::int64_t>& ids_;
  int next_ = 0;
  int searches_ = 0;
  std::unordered_map<std::int64_t, int> index_;
};

BodyChange changeOf(const BodyUpdate& update, int body, const SceneData& scene) {
  const bool isSolid = scene.isRigid() && scene.innerRadii[body] > 0;
  const bool isFixed =
      std::ranges::binary_search(scene.kinematicBodies, body, {}, &KinematicBody::body);
  const bool turns = update.orientation || update.angularVelocity;
  requireThat(isSolid || !turns, "a point mass has no orientation and no angular velocity");
  requireThat(!isFixed || !(turns || update.position || update.velocity),
              "a fixed body moves only as its scene says");
  BodyChange change{body};
  if (update.mass) change.mass = checkedMass(*update.mass, isSolid && !isFixed);
  if (update.position) change.position = finiteVector(*update.position, "position");
  if (update.velocity) change.velocity = finiteVector(*update.velocity, "velocity");
  if (update.angularVelocity)
    change.angularVelocity = finiteVector(*update.angularVelocity, "angular velocity");
  if (update.orientation) change.orientation = unitQuaternion(*update.orientation);
  return change;
}

void requireEachOnce(std::vector<int>& places, const SceneData& scene, std::string_view done) {
  std::ranges::sort(places);
  if (const auto twice = std::ranges::adjacent_find(places); twice != places.end())
    throw InputError(fmt::format("body {} is {} twice", formatId(scene.ids[*twice]), done));
}

}  // namespace

void addDefinitions(const Scene& scene, SceneFile& file) {
  if (std::cmp_greater(file.recipe.bodyCount() + bodyCountOf(file.systems) + scene.solids.size() +
                           scene.pointMasses.size(),
                       maxBodies))
    throw InputError(fmt::format("it has more than {} bodies, which is the most", maxBodies));
  World& setting = file.recipe.setting;
  if (scene.gravity) setting.field = finiteVector(*scene.gravity, "gravity");
  setting.materials.resize(setting.materialCount());
  WorldEdit added;
  MaterialFinder materials(setting.materials, setting.materialPairs, added.materials);
  forEachDefinition("plane", scene.planes, [&](const PlaneWall& plane) {
    const Vec3d normal = finiteVector(plane.normal, "normal");
    requireThat(std::isnormal(length(normal)), "its normal must not be zero");
    file.recipe.parts.push_back({Wall{.point = finiteVector(plane.point, "point"),
                                      .axis = normalized(normal),
                                      .material = materials.find(plane.surface)},
                                 "a plane"});
  });
  std::vector<NewBody> solids;
  forEachDefinition("solid", scene.solids,
                    [&](const Solid& solid) { solids.push_back(newBodyOf(solid, materials)); });
  if (!solids.empty()) file.recipe.parts.push_back({std::move(solids), "its solids"});
  editSurroundings(added, setting);

  SystemRecipe system{.origin = "its point masses"};
  forEachDefinition("point mass", scene.pointMasses, [&](const PointMass& point) {
    const NewBody each = newBodyOf(point);
    if (!each.name.empty()) system.given.names[system.given.count()] = each.name;
    system.given.add(each.body);
  });
  if (system.given.count() > 0) file.systems.push_back(std::move(system));
}

std::optional<int> findId(const std::vector<std::int64_t>& ids, std::int64_t id) {
  auto found = ids.begin() + lowerBound(ids.data(), 0, static_cast<int>(ids.size()), id);
  if (found == ids.end() || *found != id) found = std::ranges::find(ids, id);
  return found != ids.end() ? std::optional(static_cast<int>(found - ids.begin())) : std::nullopt;
}

int placeOfId(const std::vector<std::int64_t>& ids, std::int64_t id) {
  const std::optional<int> place = findId(ids, id);
  if (!place) throw InputError("no body has the id " + formatId(id));
  return *place;
}

WorldEdit worldEditOf(const Edit& edit, const SceneData& scene) {
  WorldEdit result;
  PlaceFinder places(scene.ids);
  std::vector<int> updated;
  forEachDefinition("update", edit.updates, [&](const BodyUpdate& update) {
    updated.push_back(places.find(update.id));
    result.changes.push_back(changeOf(update, updated.back(), scene));
  });
  requireEachOnce(updated, scene, "updated");
  for (const BodyId id : edit.removals) result.removed.push_back(places.find(id));
  requireEachOnce(result.removed, scene, "removed");
  if (!edit.solids.empty()) {
    MaterialFinder materials(scene.materials, scene.materialPairs, result.materials);
    forEachDefinition("solid", edit.solids, [&](const Solid& solid) {
      result.added.push_back(newBodyOf(solid, materials));
    });
  }
  forEachDefinition("point mass", edit.pointMasses,
                    [&](const PointMass& point) { result.added.push_back(newBodyOf(point)); });
  return result;
}

}  // namespace lockstep
