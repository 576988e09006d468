#include "sim/scene/solids/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/errors.hpp"
#include "sim/scene/random.hpp"
#include "sim/scene/shares.hpp"
#include "sim/scene/solids/inflow.hpp"

namespace lockstep {
namespace {

// Null unless the part is random.
auto* randomCountOf(auto& part) {
  auto* pile = std::get_if<PileRecipe>(&part.what);
  auto* fill = std::get_if<FillRecipe>(&part.what);
  auto* rubble = std::get_if<RubbleRecipe>(&part.what);
  return pile ? &pile->count : fill ? &fill->count : rubble ? &rubble->count : nullptr;
}

// Inlets keep their flow of mass, and rolling and spinning friction their share of a radius.
void followGrains(SceneRecipe& recipe, double shrinkage) {
  const auto shrink = [&](Surface<double>& surface) {
    surface.rolling *= shrinkage;
    surface.spinning *= shrinkage;
  };
  for (Material& material : recipe.setting.materials) shrink(material.surface);
  for (MaterialPair& pair : recipe.setting.materialPairs) shrink(pair.surface);
  for (ScenePart& part : recipe.parts) {
    if (auto* inlet = std::get_if<Inlet>(&part.what)) {
      inlet->grains.smallestRadius *= shrinkage;
      inlet->grains.largestRadius *= shrinkage;
      inlet->rate /= std::pow(shrinkage, 3);
      inlet->count = std::round(inlet->count / std::pow(shrinkage, 3));
    }
  }
}

class WorldMaker {
 public:
  WorldMaker(const SceneRecipe& recipe, std::uint64_t seed, ProgressCallback tell)
      : recipe_(recipe), world_(recipe.setting), seed_(seed), tell_(tell) {}

  World make() {
    world_.bodies.reserve(recipe_.bodyCount());
    world_.rigidBodies.reserve(recipe_.bodyCount());
    for (const ScenePart& part : recipe_.parts) {
      if (const auto* wall = std::get_if<Wall>(&part.what)) obstacles_.push_back(*wall);
    }
    forEachPart([&](const ScenePart& part) {
      firstBodies_.push_back(world_.count());
      firstWalls_.push_back(static_cast<int>(world_.walls.size()));
      std::visit([&](const auto& what) { add(what); }, part.what);
      requireUsableBodies(firstBodies_.back());
    });
    firstBodies_.push_back(world_.count());
    // A joint may come before its bodies, and a gauge before anything.
    forEachPart([&](const ScenePart& part) {
      const int wall = firstWalls_[firstJoints_.size()];
      firstJoints_.push_back(static_cast<int>(world_.joints.size()));
      if (const auto* rope = std::get_if<RopeRecipe>(&part.what))
        addRope(world_, wall, bodyOf(rope->body), rope->length);
      if (const auto* joint = std::get_if<JointRecipe>(&part.what)) join(*joint);
    });
    forEachPart([&](const ScenePart& part) {
      if (const auto* gauge = std::get_if<GaugeRecipe>(&part.what)) attach(*gauge);
    });
    openInlets();
    for (Body& body : world_.bodies) body.position = world_.periodic.wrapped(body.position);
    return std::move(world_);
  }

 private:
  template <class Action>
  void forEachPart(Action action) {
    for (const ScenePart& part : recipe_.parts) {
      try {
        action(part);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", part.origin, error.what()));
      }
    }
  }

  std::uint64_t nextSeed() { return std::exchange(seed_, seed_ + seedStride); }

  void add(const PatternRecipe& pattern) { addPattern(world_, pattern); }
  void add(const FillRecipe& fill) { addFill(world_, fill, obstacles_, nextSeed()); }
  void add(const RubbleRecipe& rubble) { addRubble(world_, rubble, nextSeed()); }
  void add(const std::vector<NewBody>& solids) {
    for (const auto& [body, rigidBody, name] : solids) {
      if (!name.empty()) world_.names[world_.count()] = name;
      world_.add(body, rigidBody);
    }
  }
  void add(const Wall& wall) { world_.walls.push_back(wall); }
  void add(const PileRecipe& pile) {
    const auto earlier = std::ssize(world_.walls);
    addPile(world_, pile, nextSeed(), tell_);
    obstacles_.insert(obstacles_.end(), world_.walls.begin() + earlier, world_.walls.end());
  }
  void add(const RopeRecipe& rope) { world_.walls.push_back(rope.anchor); }
  void add(const Outlet& outlet) { world_.outlets.push_back(outlet); }
  void add(const Inlet& inlet) {
    // A checkpoint holds whole numbers of up to 53 bits.
    world_.inlets.emplace_back(inlet).seed =
        static_cast<std::int64_t>(Random(nextSeed()).bits() >> 11U);
  }
  static void add(const JointRecipe& /*later*/) {}
  static void add(const GaugeRecipe& /*later*/) {}

  void requireUsableBodies(int first) const {
    for (int i = first; i < world_.count(); ++i) {
      const Body& body = world_.bodies[i];
      const bool hasMass = body.mass > 0 || isFixed(i);
      const Shape<double>& shape = world_.rigidBodies[i].shape;
      const bool hasSize = shape.innerRadius() > 0 && std::isfinite(shape.outerRadius());
      if (hasMass && hasSize && std::isfinite(body.mass) && isFinite(body.position) &&
          isFinite(body.velocity))
        continue;
      throw InputError(outOfRange);
    }
  }

  [[nodiscard]] bool isFixed(int body) const {
    return std::ranges::binary_search(world_.kinematicBodies, body, {}, &KinematicBody::body);
  }

  static int indexOf(Reference reference, const std::vector<int>& firsts, std::size_t count,
                     std::string_view kind) {
    if (reference.part) return firsts[*reference.part];
    if (std::cmp_less(reference.number, count)) return reference.number;
    throw InputError(fmt::format("there is no {} {}; the scene has {}, numbered from 0", kind,
                                 reference.number, count));
  }
  [[nodiscard]] int bodyOf(Reference reference) const {
    return indexOf(reference, firstBodies_, world_.bodies.size(), "body");
  }

  void join(const JointRecipe& joint) {
    const int body = bodyOf(joint.body);
    const int copies = joint.body.part ? firstBodies_[*joint.body.part + 1] - body : 1;
    addJoints(world_, joint, body, joint.base ? bodyOf(*joint.base) : theWorld, copies);
  }

  void attach(const GaugeRecipe& recipe) {
    Gauge gauge = recipe.gauge;
    if (gauge.kind == GaugeKind::body) gauge.target = bodyOf(recipe.target);
    if (gauge.kind == GaugeKind::joint) {
      gauge.target = indexOf(recipe.target, firstJoints_, world_.joints.size(), "joint");
      gauge.jointKind = world_.joints[gauge.target].kind;
    }
    if (gauge.kind == GaugeKind::wall) {
      gauge.target = indexOf(recipe.target, firstWalls_, world_.walls.size(), "wall");
      if (world_.walls[gauge.target].kind == WallKind::anchor)
        throw InputError("that is a rope; measure it as a joint");
    }
    world_.gauges.push_back(std::move(gauge));
  }

  // An inlet's first grain is due at its start.
  void openInlets() {
    for (Inlet& inlet : world_.inlets) {
      std::vector<PlacedSolid> near;
      for (int i = 0; i < world_.count(); ++i) {
        const RigidBody& solid = world_.rigidBodies[i];
        const Vec3d position = world_.bodies[i].position;
        if (inlet.zone.depthOf(position) >= -solid.shape.outerRadius())
          near.push_back({i, noOutlet, position, solid.orientation, solid.shape});
      }
      const int first = world_.count();
      add(newGrains(inlet, 0, world_, std::move(near)));
      requireUsableBodies(first);
    }
  }

  const SceneRecipe& recipe_;
  World world_;
  std::uint64_t seed_;
  ProgressCallback tell_;
  std::vector<Wall> obstacles_;  // the walls that fills avoid, including later ones
  // For each part.
  std::vector<int> firstBodies_;
  std::vector<int> firstWalls_;
  std::vector<int> firstJoints_;
};

}  // namespace

std::int64_t ScenePart::bodyCount() const {
  if (const auto* pattern = std::get_if<PatternRecipe>(&what)) return pattern->count();
  if (const auto* solids = std::get_if<std::vector<NewBody>>(&what)) return std::ssize(*solids);
  const int* count = randomCountOf(*this);
  return count != nullptr ? *count : 0;
}

std::int64_t SceneRecipe::bodyCount() const {
  std::int64_t sum = 0;
  for (const ScenePart& part : parts) sum += part.bodyCount();
  return sum;
}

std::int64_t SceneRecipe::randomCount() const {
  std::int64_t sum = 0;
  for (const ScenePart& part : parts) {
    if (const int* count = randomCountOf(part)) sum += *count;
  }
  return sum;
}

double resizeRecipe(SceneRecipe& recipe, int bodies) {
  const std::int64_t written = recipe.randomCount();
  std::vector<int*> counts;
  for (ScenePart& part : recipe.parts) {
    if (int* count = randomCountOf(part)) counts.push_back(count);
  }
  shareOut(counts, recipe.bodyCount(), bodies);

  const std::int64_t wanted = recipe.randomCount();
  // More grains are made smaller, to fit. Fewer are not made larger, since they might then not fit
  // the region or pass an opening.
  const double shrinkage = wanted > written ? std::cbrt(1.0 * written / wanted) : 1;
  bool shrinks = false;
  for (ScenePart& part : recipe.parts) {
    if (randomCountOf(part) == nullptr) continue;
    shrinks = shrinks || !std::holds_alternative<PileRecipe>(part.what);
    if (auto* fill = std::get_if<FillRecipe>(&part.what)) {
      fill->grains.smallestRadius *= shrinkage;
      fill->grains.largestRadius *= shrinkage;
    }
  }
  if (!shrinks) return 1;
  followGrains(recipe, shrinkage);
  return shrinkage;
}

World makeWorld(const SceneRecipe& recipe, std::uint64_t seed, ProgressCallback tell) {
  requireHostRoom(recipe.bodyCount(), sizeof(Body) + sizeof(RigidBody));
  return WorldMaker(recipe, seed, tell).make();
}

}  // namespace lockstep
