#include <fmt/core.h>

#include "app/session/outputs/setup.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "sim/core/softening.hpp"
#include "tests/support/for_all.hpp"

namespace lockstep::test {
namespace {

class RoundTripProperty : public InScratchFolder {
 protected:
  Engine open(const std::string& input, const Layer& options) {
    return {platforms_, loadScene(input, options, platforms_)};
  }

  Platforms platforms_;
};

// With ids in no order, and values over `decades` on each side of 1.
World anyPointMasses(int decades) {
  const auto size = [&] { return anySize(std::pow(10, -decades), std::pow(10, decades)); };
  const std::int64_t firstId = anyOf<std::int64_t>({0, 1, 1LL << 31, (1LL << 53) + 1});
  const bool typed = anyFlag();
  World world{.time = anyReal(-10, 10)};
  for (int left = anyInt(1, 12); left > 0; --left) {
    world.bodies.push_back({.id = firstId + left * 5 % 13,
                            .mass = anyInt(0, 4) == 4 ? 0 : size(),
                            .position = anyVector(size()),
                            .velocity = anyVector(size()),
                            .type = static_cast<std::int8_t>(typed ? anyInt(0, 5) : -1),
                            .softening = anySize(1e-3, 1)});
  }
  return world;
}

World throughFile(const std::string& path, const World& world) {
  writeSnapshot(path, {world, {{.ownSoftening = true}, {.precision = Precision::float64}}});
  World read = readInputFile(path).world;
  RC_ASSERT(read.count() == world.count());
  return read;
}

Body bodyWithId(const World& world, std::int64_t id) {
  const auto found = std::ranges::find(world.bodies, id, &Body::id);
  RC_ASSERT(found != world.bodies.end());
  return *found;
}

TEST_F(RoundTripProperty, CsvAndHdf5KeepEveryBitAndTheOrder) {
  forAll(30, [] {
    const World world = anyPointMasses(100);
    for (const char* path : {"bodies.csv", "bodies.hdf5"}) {
      RC_LOG(path);
      const World read = throughFile(path, world);
      RC_ASSERT(sameBits(read, world));
      for (int i = 0; i < world.count(); ++i) {
        RC_ASSERT(read.bodies[i].softening == world.bodies[i].softening);
        // A table has no column for a type that all share.
        RC_ASSERT((typeOf(read.bodies[i]) == typeOf(world.bodies[i])) ==
                  (typeOf(read.bodies[0]) == typeOf(world.bodies[0])));
      }
    }
  });
}

TEST_F(RoundTripProperty, TipsyKeepsIdsAndWhatAFloatHolds) {
  forAll(30, [] {
    const World world = anyPointMasses(20);
    const World read = throughFile("bodies.tipsy", world);
    RC_ASSERT(read.time == world.time);
    for (const Body& body : world.bodies) {
      const Body same = bodyWithId(read, body.id);
      RC_ASSERT(same.mass == static_cast<float>(body.mass));
      RC_ASSERT(same.position.as<float>() == body.position.as<float>());
      RC_ASSERT(same.velocity.as<float>() == body.velocity.as<float>());
      RC_ASSERT(std::abs(same.softening / body.softening - 1) < 1e-7);
    }
  });
}

TEST_F(RoundTripProperty, ACheckpointOfSolidsGoesOnWithTheSameBits) {
  forAll(15, [&] {
    World world = anyCrowdOfSolids();
    world.field = anyVector(10);
    for (int left = anyInt(0, 2); left > 0; --left) {
      world.walls.push_back(
          {.point = anyVector(1),
           .axis = normalized(anyVector(1)),
           .motion = {.velocity = anyVector(1), .angularVelocity = anyVector(1)}});
    }
    const std::string options =
        fmt::format("backend=cpu iterations=10 softening=0.1 dt={} G={} precision={} solver={}",
                    anySize(1e-4, 1e-2), anyInt(0, 1), anyOf<std::string>({"single", "double"}),
                    anyOf(platforms_.cpu().variants(Axis::solver)).name);
    RC_LOG(options);
    Engine run(platforms_,
               {.input = "test", .world = world, .options = optionsFrom(parse(options))});
    advanced(run, anyInt(0, 5));
    writeSnapshot("run.hdf5", run.snapshot());
    Engine resumed = open("run.hdf5", {});
    RC_ASSERT(sameBits(advanced(resumed, 4), advanced(run, 4)));
    RC_ASSERT(resumed.time() == run.time());
  });
}

TEST_F(RoundTripProperty, FclibKeepsEveryBit) {
  forAll(30, [] {
    BlockProblem problem;
    const int count = anyInt(1, 6);
    const double scale = anySize(1e-30, 1e30);
    for (int row = 0; row < count; ++row) {
      for (int column = 0; column < count; ++column) {
        if (column != row && anyFlag()) continue;
        problem.columns.push_back(column);
        problem.blocks.push_back({anyVector(scale), anyVector(scale), anyVector(scale)});
      }
      problem.rowStart.push_back(static_cast<int>(problem.columns.size()));
      problem.constant.push_back(anyVector(scale));
      problem.friction.push_back(anyReal(0, 2));
    }
    writeFclib("problem.hdf5", problem, {}, "");
    const BlockProblem read = readFclib("problem.hdf5").problem;
    const auto sameBlock = [](const Mat3<double>& a, const Mat3<double>& b) {
      return a.x == b.x && a.y == b.y && a.z == b.z;
    };
    RC_ASSERT(read.rowStart == problem.rowStart);
    RC_ASSERT(read.columns == problem.columns);
    RC_ASSERT(std::ranges::equal(read.blocks, problem.blocks, sameBlock));
    RC_ASSERT(std::ranges::equal(read.constant, problem.constant));
    RC_ASSERT(read.friction == problem.friction);
  });
}

TEST_F(RoundTripProperty, ASavedSceneComesBackWithItsBodiesAndOptions) {
  forAll(30, [&] {
    Layer given = parse(fmt::format("backend=cpu bodies={}", anyInt(1, 30)));
    for (const std::string& option :
         {fmt::format("seed={}", anyOf<std::int64_t>({0, 5, INT64_MAX})),
          fmt::format("dt={}", anySize(1e-9, 1)), fmt::format("softening={}", anySize(1e-3, 1)),
          fmt::format("G={}", anyOf<double>({0, 1, anySize(1e-20, 1e20)})),
          "units=" + anyOf<std::string>({"si", "gadget", "2,3e30,5"}),
          fmt::format("type-softening=halo={}", anyReal(0.1, 1)), std::string("precision=double"),
          fmt::format("tol={}", anySize(1e-300, 1)), fmt::format("exposure={}", anyReal(-10, 10)),
          fmt::format("camera={},{}", anyInt(-180, 180), anyInt(-90, 90)), std::string("cut=-x")}) {
      if (anyFlag()) given.add(*parse(option).begin());
    }
    const auto input = anyOf<std::string>({"galaxies", "plummer", "pile", "drum", "rubble"});
    const Engine first = open(input, given);
    const lockstep::Setup setup =
        setupOf(input, given, first.options(), first.options().viewSettings);
    RC_LOG(commandLineOf(setup));
    writeSceneFile("saved.toml", setup);
    for (const Engine& again : {open("saved.toml", {}), open(setup.input, setup.options)}) {
      RC_ASSERT(sameBits(again.world(), first.world()));
      for (const Option& option : optionTable()) {
        if (option.effect != Effect::launch)
          RC_ASSERT(option.textIn(again.options()) == option.textIn(first.options()));
      }
    }
  });
}

}  // namespace
}  // namespace lockstep::test
