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
                       const Units& units, const World& world, const PhysicsSettings& settings)
    : state_(state),
      forces_(forces),
      units_(units),
      tracks_(state.count),
      feelsVelocity_(settings.relativity) {
  carried_.remainders = {
      scaledBy(1 / units.length, world.adaptive.positionRemainders, tracks_.size()),
      scaledBy(1 / units.velocity(), world.adaptive.velocityRemainders, tracks_.size())};
  if (settings.collisions != Collisions::merge) return;
  for (const Body& body : world.bodies) carried_.radii.push_back(body.radius / units.length);
}

void GaussRadau::addTo(Download& download) const {
  const AdaptiveMemory memory{
      scaledBy(units_.length, carried_.remainders.positionRemainders, tracks_.size()),
      scaledBy(units_.velocity(), carried_.remainders.velocityRemainders, tracks_.size())};
  std::vector<std::pair<double, double>> sizes(carried_.radii.size());
  for (std::size_t body = 0; body < sizes.size(); ++body)
    sizes[body] = {units_.mass * state_.now.position[body].w, units_.length * carried_.radii[body]};
  download.count(memory.positionRemainders);
  download.count(memory.velocityRemainders);
  download.count(sizes);
  download.add([memory, sizes](World& world) {
    world.adaptive = memory;
    for (std::size_t body = 0; body < sizes.size(); ++body)
      std::tie(world.bodies[body].mass, world.bodies[body].radius) = sizes[body];
  });
}

Vec3d GaussRadau::Track::weighted(const RadauWeights::Row& weights) const {
  Vec3d sum{};
  for (std::size_t k = 0; k < changes.size(); ++k) sum += weights[k] * changes[k];
  return sum;
}

// Only the remainders carry over between steps, so a saved run continues bit for bit.
void GaussRadau::step(double dt, const HostExecutor& executor, const ComputeForces& computeForces,
                      const Settings& settings) {
  const Carried before = carried_;
  executor.forEach(state_.count, [&](int body) {
    static_cast<void>(state_.beginStep(body));
    tracks_[body] = {};
  });

  ProgressReport progress(settings.tellProgress, "a long step");
  double last = 0;
  for (double left = dt; left != 0 && !state_.status->faulted();) {
    progress.reach(1 - left / dt);
    const PairRate fastest =
        fastestPair(state_.status->fieldTimeAtStart() + (dt - left), executor.threads());
    const double steps = std::max(1.0, std::ceil(std::abs(left) * fastest.rate / shareOfPairTime));
    // Rounded so that the inner steps add up to dt exactly.
    const double h = left - (left - left / steps);
    if (h == 0 || !std::isfinite(steps)) {
      state_.status->raise(Fault::collision, fastest.body);
      break;
    }
    const auto computeUnlessFailed = [&](double share) {
      if (!state_.status->faulted()) computeForces(1 - (left - share * h) / dt);
    };
    if (mergeTouching(h)) {
      computeUnlessFailed(0);
      last = 0;
      continue;
    }
    predict(last != 0 ? h / last : 0, executor);
    iterate(h, executor, computeUnlessFailed);
    finishInnerStep(h, executor);
    computeUnlessFailed(1);
    left -= h;
    last = h;
  }
  if (state_.status->faulted()) carried_ = before;
}

// Merges one pair, if any touch. The absorbed body waits far away, with no mass and no size.
bool GaussRadau::mergeTouching(double h) {
  const BodyArrays<double>& now = state_.now;
  std::vector<double>& radii = carried_.radii;
  const auto globeOf = [&](int body) {
    return Globe{
        {now.position[body].xyz(), now.velocity[body].xyz()}, now.position[body].w, radii[body]};
  };
  const auto place = [&](int body, const Globe& globe) {
    now.position[body] = extend(globe.state.position, globe.mass);
    now.velocity[body] = extend(globe.state.velocity);
    radii[body] = globe.radius;
  };
  for (int source = 0; source < forces_.sourceCount() && !radii.empty(); ++source) {
    const int survivor = forces_.bodyOfSource(source);
    const Globe heavier = globeOf(survivor);
    for (int body = 0; body < state_.count && heavier.mass > 0; ++body) {
      const Globe other = globeOf(body);
      const RelativeState pair = other.state - heavier.state;
      if (body == survivor || other.mass > heavier.mass ||
          !touchWithin(pair, heavier.radius + other.radius, h))
        continue;
      const double softening2 =
          std::max(forces_.softening2Of(body), forces_.softening2Of(survivor));
      const double potential = withLaw(forces_.law, [&](auto law) {
        return forces_.gravitationalConstant * pairPotential<law()>(pair.position, softening2);
      });
      place(survivor, carried_.mergers.merge(heavier, other, body, potential));
      place(body, {{{1e30 * (body + 1), 0, 0}}, 0, 0});
      return true;
    }
  }
  return false;
}

GaussRadau::PairRate GaussRadau::fastestPair(double fieldTime, int threads) const {
  const BodyArrays<double>& now = state_.now;
  const int sources = forces_.gravitationalConstant != 0 ? forces_.sourceCount() : 0;
  std::vector<double> rates4(state_.count);  // fourth powers, to avoid square roots
  const bool many = 1.0 * state_.count * forces_.sourceCount() > 1e4;
  const Cancellation cancellation;
#pragma omp parallel for num_threads(threads) if (many)
  for (int body = 0; body < state_.count; ++body) {
    // On cancellation, skip the rest. The force computation that follows ends the step.
    if (many && cancellation.wanted()) continue;
    if (state_.external.count > 0)
      rates4[body] = std::pow(
          state_.external.rateAt(now.position[body].xyz(), now.velocity[body].xyz(), fieldTime), 4);
    for (int source = 0; source < sources; ++source) {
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
    Track next{state_.now.position[body].xyz(),
               state_.now.velocity[body].xyz(),
               state_.now.acceleration[body].xyz(),
               {}};
    for (std::size_t n = 0; n < onwards.size(); ++n)
      next.changes[n] = tracks_[body].weighted(onwards[n]);
    tracks_[body] = next;
  });
}

// The corrector: computes the positions at the nodes from the accelerations, and the accelerations
// from those positions, and repeats until they change only by rounding.
void GaussRadau::iterate(double h, const HostExecutor& executor,
                         const ComputeForces& computeForces) {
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
        const Vec3d velocity = track.velocity;
        // Constants are not multiplied together: with equal steps, their rounding would add up.
        const Vec3d bend = fusedChange(
            h,
            node * (0.5 * node * track.acceleration) + track.weighted(weights_.positionAtNode[n]),
            node * carried_.remainders.velocityRemainders[body] +
                weights_.nodeRemainders[n] * velocity);
        const Vec3d way =
            fusedChange(h, node * velocity + bend, carried_.remainders.positionRemainders[body]);
        now.position[body] = extend(track.start + way, now.position[body].w);
        if (!feelsVelocity_) return;
        now.velocity[body] = extend(velocity + h * (node * track.acceleration +
                                                    track.weighted(weights_.velocityAtNode[n])));
      });
      computeForces(node);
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
    Vec3d& velocityRemainder = carried_.remainders.velocityRemainders[body];
    position = extend(track.start, position.w);
    velocity = extend(track.velocity);
    // Add the small terms first, to lose less to rounding.
    addExactly(position, carried_.remainders.positionRemainders[body], h,
               fusedChange(h, 0.5 * track.acceleration + track.weighted(weights_.positionAtEnd),
                           velocityRemainder));
    addExactly(position, carried_.remainders.positionRemainders[body], h, velocity.xyz());
    velocityRemainder += h * track.weighted(weights_.velocityRemainders);
    addExactly(velocity, velocityRemainder, h, track.weighted(weights_.velocityAtEnd));
    addExactly(velocity, velocityRemainder, h, track.acceleration);
    state_.status->requireFinite(body, position.xyz(), velocity.xyz());
  });
}

}  // namespace lockstep
