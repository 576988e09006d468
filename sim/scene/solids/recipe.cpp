#include "sim/scene/solids/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/errors.hpp"
#include "sim/scene/random.hpp"
#include "sim/scene/shares.hpp"

namespace lockstep {
namespace {

constexpr const char* outOfRange =
    "these numbers are too large or too small to compute with; use other units";

// Null unless the part is random.
auto* randomCountOf(auto& part) {
  auto* pile = std::get_if<PileRecipe>(&part.what);
  auto* fill = std::get_if<FillRecipe>(&part.what);
  auto* rubble = std::get_if<RubbleRecipe>(&part.what);
  return pile ? &pile->count : fill ? &fill->count : rubble ? &rubble->count : nullptr;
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
      std::visit([&](const auto& what) { add(what); }, part.what);
      requireUsableBodies(firstBodies_.back());
    });
    // A rope may come before its body.
    auto ropeWall = ropeWalls_.begin();
    forEachPart([&](const ScenePart& part) {
      if (const auto* rope = std::get_if<RopeRecipe>(&part.what))
        tie(world_.walls[*ropeWall++], rope->part ? firstBodies_[*rope->part] : 0);
    });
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
  void add(const RopeRecipe& rope) {
    ropeWalls_.push_back(world_.walls.size());
    world_.walls.push_back(rope.wall);
  }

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

  void tie(Wall& rope, int firstBody) const {
    constexpr double roundingInFiles = 1.001;
    rope.body += firstBody;
    if (rope.body >= world_.count()) {
      throw InputError(fmt::format("there is no body {}; the scene has {}, numbered from 0",
                                   rope.body, world_.count()));
    }
    if (isFixed(rope.body)) throw InputError("a rope's body must not be fixed");
    const double distance = length(world_.bodies[rope.body].position - rope.point);
    if (!std::isfinite(distance)) throw InputError(outOfRange);
    if (rope.length == 0) rope.length = distance;
    if (rope.length == 0) throw InputError("a rope needs a length if its body is at its anchor");
    if (distance > roundingInFiles * rope.length) {
      throw InputError(
          fmt::format("length must be at least {:.6g}, the distance to the body", distance));
    }
  }

  const SceneRecipe& recipe_;
  World world_;
  std::uint64_t seed_;
  ProgressCallback tell_;
  std::vector<Wall> obstacles_;  // the walls that fills avoid, including later ones
  std::vector<int> firstBodies_;
  std::vector<std::size_t> ropeWalls_;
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
      fill->smallestRadius *= shrinkage;
      fill->largestRadius *= shrinkage;
    }
  }
  return shrinks ? shrinkage : 1;
}

World makeWorld(const SceneRecipe& recipe, std::uint64_t seed, ProgressCallback tell) {
  requireHostRoom(recipe.bodyCount(), sizeof(Body) + sizeof(RigidBody));
  return WorldMaker(recipe, seed, tell).make();
}

}  // namespace lockstep
