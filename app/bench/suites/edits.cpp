#include <array>

#include "app/bench/suites.hpp"
#include "engine/accuracy.hpp"
#include "engine/engine.hpp"

namespace lockstep::bench {
namespace {

// Each kind of edit is made in the middle of the list, so that half the bodies have to move up.
struct EditKind {
  std::string_view name;
  WorldEdit (*make)(const World& start, int count, int turn);
};

WorldEdit pushOne(const World& /*start*/, int count, int turn) {
  return {.changes = {{.body = count / 2 + turn, .velocity = Vec3d{0, 0, 0.01}}}};
}

// A copy of a body, above all others.
WorldEdit addOne(const World& start, int /*count*/, int turn) {
  NewBody added{start.bodies.back(), start.isRigid() ? start.rigidBodies.back() : RigidBody{}};
  added.body.position.z += 10 + turn;
  return {.added = {added}};
}

WorldEdit removeOne(const World& /*start*/, int count, int /*turn*/) {
  return {.removed = {count / 2}};
}

WorldEdit changeFriction(const World& start, int /*count*/, int turn) {
  Material material = start.material(0);
  material.surface.friction += 0.01 * turn;
  return {.materials = {{0, material}}};
}

// The last is for solids.
constexpr std::array<EditKind, 4> editKinds{
    {{"change", pushOne}, {"add", addOne}, {"remove", removeOne}, {"friction", changeFriction}}};

void stepOnce(Engine& engine) {
  engine.advance(1);
  engine.finish();
  engine.takeTimeReports();
}

// A back end puts off some of an edit's work until the next step, so that step is timed with it.
void measureEdits(Runner& runner, const RunSpec& scene, const EditKind& kind, Result& row) {
  Engine engine(runner.platforms(), scene);
  std::vector<double> samples;
  std::vector<double> steps;
  const CoreWait wait;
  for (int turn = 0; turn < (runner.quick() ? 4 : 12); ++turn) {
    stepOnce(engine);
    Stopwatch stopwatch;
    stepOnce(engine);
    const double stepMs = stopwatch.lap();
    engine.edit(kind.make(scene.world, engine.workload().bodies, turn));
    stepOnce(engine);
    // The first edit also allocates what the later ones reuse.
    if (turn == 0) continue;
    samples.push_back(stopwatch.lap());
    steps.push_back(stepMs);
  }
  row.timing = timingOf(samples);
  row.timing.waiting = wait.share();
  row.with(metric::stepAloneMs, median(steps));

  const WorldEdit edit = kind.make(scene.world, engine.workload().bodies, 12);
  RunSpec edited{.world = engine.currentWorld(), .options = engine.options()};
  engine.edit(edit);
  stepOnce(engine);
  Stopwatch stopwatch;
  applyEdit(edit, edited.world);
  Engine reloaded(runner.platforms(), std::move(edited));
  stepOnce(reloaded);
  row.with(metric::reloadMs, stopwatch.lap());
  row.correct = differenceBetween(engine.currentWorld(), reloaded.currentWorld()).bodies == 0;
}

// What the window does to rewind. The time of loading is that of going back.
void measureKeeping(Runner& runner, const RunSpec& scene, Result& row) {
  Engine engine(runner.platforms(), scene);
  std::vector<double> samples;
  // The first also copies what the later ones share.
  SavedRun kept = engine.save();
  for (int turn = 0; turn < 5; ++turn) {
    stepOnce(engine);
    Stopwatch stopwatch;
    kept = engine.save();
    samples.push_back(stopwatch.lap());
  }
  row.timing = timingOf(samples);
  Stopwatch stopwatch;
  stepOnce(engine);
  row.with(metric::stepAloneMs, stopwatch.lap());
  const World first = engine.currentWorld();
  stopwatch.lap();
  engine.rewindTo(kept, engine.options());
  stepOnce(engine);
  row.with(metric::reloadMs, stopwatch.lap());
  row.correct = differenceBetween(first, engine.currentWorld()).bodies == 0;
}

}  // namespace

void runEdits(Runner& runner) {
  runner.begin({"edits",
                "in-place",
                "Editing a running scene",
                "One body changed, added or removed between two steps, with the step that follows. "
                "It must give the same bits as loading the edited bodies anew.",
                {{&metric::scene}, {&metric::stepAloneMs}, {&metric::reloadMs}}});
  for (const Platform* platform : runner.useAll()) {
    const bool onCpu = platform->name() == "cpu";
    const int usual = runner.quick() ? (onCpu ? 1000 : 20000) : (onCpu ? 20000 : 1000000);
    const int bodies = runner.bodyCounts({usual}).front();
    for (const char* name : {"plummer", "pile"}) {
      runner.attempt(*platform, bodies, [&] {
        const RunSpec scene = runner.scene(name, *platform, bodies, {{"instruments", "off"}});
        const Settings& settings = scene.options.settings;
        if (!canBeChecked(settings))
          throw InputError("racy does not repeat, so it cannot be checked");
        if (bodies < 32) throw InputError("it takes 32 bodies to remove some");
        for (const EditKind& kind : std::span(editKinds).first(scene.world.isRigid() ? 4 : 3)) {
          Result row = rowFor(*platform, kind.name, bodies, settings.precision);
          row.with(metric::scene, std::string(name));
          runner.measure(row, [&](Result& each) { measureEdits(runner, scene, kind, each); });
        }
        Result row = rowFor(*platform, "keep a state", bodies, settings.precision);
        row.with(metric::scene, std::string(name));
        runner.measure(row, [&](Result& each) { measureKeeping(runner, scene, each); });
      });
    }
  }
}

}  // namespace lockstep::bench
