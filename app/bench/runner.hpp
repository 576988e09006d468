// What the benchmark suites share: the user's options, the hardware, and the report being built.
#pragma once

#include <functional>
#include <map>

#include "app/bench/result.hpp"
#include "engine/load/load.hpp"

namespace lockstep::bench {

struct Request {
  Layer options;
  bool quick = false;
  std::optional<double> patienceSeconds;
  std::filesystem::path problemFolder;  // where to save the contact problems, or empty
};

class Runner {
 public:
  // Throws InputError if the options name something that cannot run.
  explicit Runner(Request request);

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] bool quick() const { return request_.quick; }
  [[nodiscard]] Effort effort() const { return {quick() ? 60.0 : 300.0}; }
  // For the suites that have many rows.
  [[nodiscard]] Effort briefEffort() const { return {effort().budgetMs / 3}; }
  [[nodiscard]] int threads() const;
  Platforms& platforms() { return platforms_; }
  Report& report() { return report_; }

  // Starts an experiment. Rows measured from now on belong to it.
  void begin(Experiment experiment);
  std::vector<Result>& results() { return report_.experiments.back().results; }

  // Returns null, and adds a skipped row, if the options exclude the back end or it cannot run.
  const Platform* use(std::string_view backend);
  // The usable back ends, the GPU first.
  std::vector<const Platform*> useAll();

  // Whether the user's options allow this value of the option.
  [[nodiscard]] bool wants(std::string_view option, std::string_view value) const;
  [[nodiscard]] std::vector<Precision> precisions() const;
  // Returns `usual`, unless --bodies gives a count.
  [[nodiscard]] std::vector<int> bodyCounts(std::vector<int> usual) const;

  // Loads a built-in scene with the user's options, overridden by `changes`.
  RunSpec scene(std::string_view name, const Platform& platform, int bodies,
                const Layer& changes = {});
  const RooflineLimits& rooflineLimits(const Platform& platform);

  // Lets `work` fill in the row, and adds it. An InputError marks the row as skipped, and a failed
  // step marks it as wrong. Whether its time is reliable is known only after `work` returns.
  void measure(Result row, const std::function<void(Result&)>& work);
  // Runs set-up that several rows share. An InputError from it skips this size.
  void attempt(const Platform& platform, int bodies, const std::function<void()>& work);
  [[nodiscard]] bool hasPatienceFor(double expectedMs) const;
  // Throws InputError, which skips the row, if the expected time exceeds --patience.
  void requirePatienceFor(double expectedMs) const;

  // Gives each row its speed-up over the first that `isBaseline(candidate, row)` accepts.
  void addSpeedUps(const Metric& metric,
                   const std::function<bool(const Result&, const Result&)>& isBaseline);
  // Adds each row's speed-up over `variant` at the same size and precision.
  void addSpeedUpsOver(std::string_view variant, const Metric& metric);

 private:
  [[nodiscard]] double patienceMs() const;

  Request request_;
  Options options_;
  Platforms platforms_;
  std::map<const Platform*, RooflineLimits> rooflineLimits_;
  Report report_;
};

// A time step so small that no body moves. It costs the same as any other, but the data race in
// `racy` cannot change the result.
inline constexpr double motionlessDt = 1e-30;

inline bool sameWork(const Result& a, const Result& b) {
  return a.size == b.size && a.precision == b.precision;
}

inline Result rowFor(const Platform& platform, std::string_view variant, std::int64_t size,
                     Precision precision) {
  return {std::string(platform.name()), std::string(variant), size, std::string(nameOf(precision))};
}

// The rate per second, if `amount` is done in the row's median time.
inline double perSecond(double amount, const Result& row) {
  return 1e3 * amount / row.timing.medianMs;
}

}  // namespace lockstep::bench
