#include "app/bench/suites.hpp"
#include "app/session/timing/timing_history.hpp"
#include "engine/accuracy.hpp"
#include "engine/engine.hpp"

namespace lockstep::bench {
namespace {

// The interval between two samples of the diagnostics, so that each stretch includes exactly one.
constexpr int framesPerStretch = 128;

class InstrumentedRun {
 public:
  InstrumentedRun(Runner& runner, const Platform& platform, int bodies, const char* instruments)
      : simulation_(runner.platforms(),
                    runner.scene("cube", platform, bodies, {{"instruments", instruments}})),
        history_(simulation_.options()) {}

  double msPerFrame(int frames) {
    Stopwatch whole;
    Stopwatch each;
    for (int frame = 0; frame < frames; ++frame) {
      simulation_.numberNextFrame(history_.nextFrame());
      simulation_.advanceFrame();
      history_.beginFrame(simulation_, notUsed);
      history_.credit(simulation_.takeTimeReports());
      simulation_.takeSample();
      history_.endFrame(each.lap());
    }
    simulation_.finish();
    return whole.lap() / frames;
  }

  Engine& simulation() { return simulation_; }

 private:
  Engine simulation_;
  TimingHistory history_;
};

// Alternates stretches with and without instruments, so that a drifting clock rate favours neither.
void measureInstruments(Runner& runner, const Platform& platform, int bodies, Result& row) {
  const int stretches = runner.quick() ? 3 : 7;
  InstrumentedRun without(runner, platform, bodies, "off");
  InstrumentedRun with(runner, platform, bodies, "on");
  // Warm up for half a stretch. Each sample of the diagnostics then starts in the middle of a
  // stretch, and is done by its end.
  runner.requirePatienceFor((2 * stretches + 1) * framesPerStretch * without.msPerFrame(2));
  without.msPerFrame(framesPerStretch / 2 - 2);
  with.msPerFrame(framesPerStretch / 2);

  std::vector<double> samples;
  std::vector<double> bareSamples;
  std::vector<double> costs;
  const CoreWait wait;
  for (int stretch = 0; stretch < stretches; ++stretch) {
    bareSamples.push_back(without.msPerFrame(framesPerStretch));
    samples.push_back(with.msPerFrame(framesPerStretch));
    costs.push_back(samples.back() / bareSamples.back() - 1);
  }
  row.timing = timingOf(samples);
  row.timing.waiting = wait.share();
  row.correct =
      differenceBetween(with.simulation().currentWorld(), without.simulation().currentWorld())
          .bodies == 0;
  row.compare(metric::cost, median(costs), timingOf(bareSamples).reliable());
}

}  // namespace

void runInstruments(Runner& runner) {
  runner.begin({"instruments",
                "cost",
                "The cost of the instruments",
                "A frame of one step with the stages timed, the timeline kept and the diagnostics "
                "sampled, against one without, by number of bodies. Both must give the same bits.",
                {{&metric::cost}}});
  for (const Platform* platform : runner.useAll()) {
    const bool onCpu = platform->name() == "cpu";
    const int usual = runner.quick() ? (onCpu ? 1024 : 32768) : (onCpu ? 4096 : 100000);
    const int bodies = runner.bodyCounts({usual}).front();
    runner.attempt(*platform, bodies, [&] {
      const Settings settings = platform->resolve(runner.options().settings, {bodies});
      runner.measure(rowFor(*platform, settings.kernel, bodies, settings.precision),
                     [&](Result& row) {
                       if (!canBeChecked(settings))
                         throw InputError("racy does not repeat, so it cannot be checked");
                       measureInstruments(runner, *platform, bodies, row);
                     });
    });
  }
}

}  // namespace lockstep::bench
