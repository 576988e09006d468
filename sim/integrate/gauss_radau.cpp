#include "sim/integrate/gauss_radau.hpp"

#include <cmath>
#include <utility>

#include "sim/core/timing.hpp"

namespace lockstep {
namespace {

// A pair's timescale is the shorter of its fly-by and free-fall times. With inner steps of a fifth
// of that, the 15th-order error is below rounding. Unlike an estimate from high-order differences
// of the forces, this is not misled by round-off in a close encounter, and never has to reject a
// step.
constexpr double shareOfPairTime = 0.2;
constexpr int mostSweeps = 12;

std::vector<Vec3d> scaledBy(double factor, std::vector<Vec3d> values, std::size_t count) {
  values.resize(count);
  for (Vec3d& value : values) value = factor * value;
  return values;
}

// Rounded once. On their own, products with a step such as 0.3 round more often one way.
Vec3d fusedChange(double h, Vec3d rate, Vec3d remainder) {
  return {std::fma(h, rate.x, remainder.x), std::fma(h, rate.y, remainder.y),
          std::fma(h, rate.z, remainder.z)};
}

// Adds h times a rate, by compensated summation. What rounding drops from the product and from the
// sum (Knuth's TwoSum) goes into the remainder.
void addExactly(Vec4<double>& value, Vec3d& remainder, double h, Vec3d rate) {
  const Vec3d a = value.xyz();
  const Vec3d b = h * rate;
  const Vec3d sum = a + b;
  const Vec3d fromB = sum - a;
  const Vec3d lost = remainder + fusedChange(h, rate, -b) + ((a - (sum - fromB)) + (b - fromB));
  value = extend(sum + lost, value.w);
  remainder = lost - (value.xyz() - sum);
}

}  // namespace

GaussRadau::GaussRadau(const StateView<double>& state, const ForceProblem<double>& forces,
                       const Units& units, const AdaptiveMemory& memory)
    : state_(state), forces_(forces), units_(units), tracks_(state.count) {
  remainders_.positionRemainders =
      scaledBy(1 / units.length, memory.positionRemainders, tracks_.size());
  remainders_.velocityRemainders =
      scaledBy(1 / units.velocity(), memory.velocityRemainders, tracks_.size());
}

AdaptiveMemory GaussRadau::memory() const {
  return {
      .positionRemainders = scaledBy(units_.length, remainders_.positionRemainders, tracks_.size()),
      .velocityRemainders =
          scaledBy(units_.velocity(), remainders_.velocityRemainders, tracks_.size())};
}

Vec3d GaussRadau::Track::weighted(const RadauWeights::Row& weights) const {
  Vec3d sum{};
  for (std::size_t k = 0; k < changes.size(); ++k) sum += weights[k] * changes[k];
  return sum;
}

// Only the remainders carry over between steps, so a saved run continues bit for bit.
void GaussRadau::step(double dt, const HostExecutor& executor,
                      const std::function<void()>& computeForces, const Settings& settings) {
  const AdaptiveMemory before = remainders_;
  executor.forEach(state_.count, [&](int body) {
    static_cast<void>(state_.beginStep(body));
    tracks_[body] = {};
  });

  const auto computeUnlessFailed = [&] {
    if (!state_.status->faulted()) computeForces();
  };
  ProgressReport progress(settings.tellProgress, "a long step");
  double last = 0;
  for (double left = dt; left != 0 && !state_.status->faulted();) {
    progress.reach(1 - left / dt);
    const PairRate fastest = fastestPair(executor.threads());
    const double steps = std::max(1.0, std::ceil(std::abs(left) * fastest.rate / shareOfPairTime));
    // Rounded so that the inner steps add up to dt exactly.
    const double h = left - (left - left / steps);
    if (h == 0 || !std::isfinite(steps)) {
      state_.status->raise(Fault::collision, fastest.body);
      break;
    }
    predict(last != 0 ? h / last : 0, executor);
    iterate(h, executor, computeUnlessFailed);
    finishInnerStep(h, executor);
    computeUnlessFailed();
    left -= h;
    last = h;
  }
  if (state_.status->faulted()) remainders_ = before;
}

GaussRadau::PairRate GaussRadau::fastestPair(int threads) const {
  const BodyArrays<double>& now = state_.now;
  if (forces_.gravitationalConstant == 0) return {0, 0};
  std::vector<double> rates4(state_.count);  // fourth powers, to avoid square roots
  const bool many = 1.0 * state_.count * forces_.sourceCount() > 1e4;
  const Cancellation cancellation;
#pragma omp parallel for num_threads(threads) if (many)
  for (int body = 0; body < state_.count; ++body) {
    // On cancellation, skip the rest. The force computation that follows ends the step.
    if (many && cancellation.wanted()) continue;
    for (int source = 0; source < forces_.sourceCount(); ++source) {
      const int other = forces_.bodyOfSource(source);
      if (other == body) continue;
      const Vec3d d = now.position[other].xyz() - now.position[body].xyz();
      const Vec3d v = now.velocity[other].xyz() - now.velocity[body].xyz();
      const double inverse2 =
          1 / (dot(d, d) + std::max(forces_.softening2Of(body), forces_.softening2Of(other)));
      const double passing = dot(v, v) * inverse2;
      const double falling =
          forces_.gravitationalConstant * (now.position[body].w + now.position[other].w) * inverse2;
      rates4[body] = std::max({rates4[body], passing * passing, falling * falling * inverse2});
    }
  }
  const auto quickest = std::max_element(rates4.begin(), rates4.end());
  return {std::sqrt(std::sqrt(*quickest)), static_cast<int>(quickest - rates4.begin())};
}

// The predictor: extrapolates the last inner step's polynomial as the first guess for this one.
void GaussRadau::predict(double lengthOverLast, const HostExecutor& executor) {
  std::array<RadauWeights::Row, RadauWeights::laterNodes> onwards{};
  if (lengthOverLast != 0) {
    const RadauWeights::Row atEnd = weights_.basisAt(1);
    for (std::size_t n = 0; n < onwards.size(); ++n) {
      onwards[n] = weights_.basisAt(1 + lengthOverLast * weights_.nodes[n]);
      for (std::size_t k = 0; k < atEnd.size(); ++k) onwards[n][k] -= atEnd[k];
    }
  }
  executor.forEach(state_.count, [&](int body) {
    Track next{state_.now.position[body].xyz(), state_.now.acceleration[body].xyz(), {}};
    for (std::size_t n = 0; n < onwards.size(); ++n)
      next.changes[n] = tracks_[body].weighted(onwards[n]);
    tracks_[body] = next;
  });
}

// The corrector: computes the positions at the nodes from the accelerations, and the accelerations
// from those positions, and repeats until they change only by rounding.
void GaussRadau::iterate(double h, const HostExecutor& executor,
                         const std::function<void()>& computeForces) {
  const BodyArrays<double>& now = state_.now;
  const auto largest = [&](auto square) { return executor.reduce(state_.count, square, Larger{}); };
  const double rounding2 = 0x1p-106 * largest([&](int body) {
                             return dot(tracks_[body].acceleration, tracks_[body].acceleration);
                           });
  double lastChange2 = HUGE_VAL;
  for (int sweep = 0; sweep < mostSweeps; ++sweep) {
    double change2 = 0;
    for (int n = 0; n < RadauWeights::laterNodes; ++n) {
      const double node = weights_.nodes[n];
      executor.forEach(state_.count, [&](int body) {
        const Track& track = tracks_[body];
        const Vec3d velocity = now.velocity[body].xyz();
        // Constants are not multiplied together: with equal steps, their rounding would add up.
        const Vec3d bend = fusedChange(
            h,
            node * (0.5 * node * track.acceleration) + track.weighted(weights_.positionAtNode[n]),
            node * remainders_.velocityRemainders[body] + weights_.nodeRemainders[n] * velocity);
        const Vec3d way =
            fusedChange(h, node * velocity + bend, remainders_.positionRemainders[body]);
        now.position[body] = extend(track.start + way, now.position[body].w);
      });
      computeForces();
      change2 = largest([&](int body) {
        const Vec3d fresh = now.acceleration[body].xyz() - tracks_[body].acceleration;
        const Vec3d change = fresh - std::exchange(tracks_[body].changes[n], fresh);
        return dot(change, change);
      });
    }
    if (change2 <= rounding2 || (sweep >= 2 && change2 >= lastChange2)) return;
    lastChange2 = change2;
  }
}

void GaussRadau::finishInnerStep(double h, const HostExecutor& executor) {
  executor.forEach(state_.count, [&](int body) {
    const Track& track = tracks_[body];
    Vec4<double>& position = state_.now.position[body];
    Vec4<double>& velocity = state_.now.velocity[body];
    Vec3d& velocityRemainder = remainders_.velocityRemainders[body];
    position = extend(track.start, position.w);
    // Add the small terms first, to lose less to rounding.
    addExactly(position, remainders_.positionRemainders[body], h,
               fusedChange(h, 0.5 * track.acceleration + track.weighted(weights_.positionAtEnd),
                           velocityRemainder));
    addExactly(position, remainders_.positionRemainders[body], h, velocity.xyz());
    velocityRemainder += h * track.weighted(weights_.velocityRemainders);
    addExactly(velocity, velocityRemainder, h, track.weighted(weights_.velocityAtEnd));
    addExactly(velocity, velocityRemainder, h, track.acceleration);
    state_.status->requireFinite(body, position.xyz(), velocity.xyz());
  });
}

}  // namespace lockstep
