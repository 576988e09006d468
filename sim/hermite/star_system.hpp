// The `hermite` integrator: Makino and Aarseth's predictor and corrector of fourth order, in which
// each star has a step of its own, dt / 2ⁿ. The stars whose steps end together make a *block*:
//
//   1. Predict every star to the block's time.
//   2. Sum the acceleration and the jerk on the stars of the block.
//   3. Correct those, and choose their next steps.
//
// Two stars that mostly feel each other become a pair: see pair_motion.hpp.
//
// A step of dt starts from the positions, the velocities and the last step lengths alone, so a
// saved run goes on with the same bits. It opens with two blocks of no length. The first finds
// every star's force and neighbour, and the second the tides on the pairs that this has formed.
//
// This file has the work for one star. Each back end has its own loop over the blocks.
#pragma once

#include "sim/core/external_potential.hpp"
#include "sim/core/state_view.hpp"
#include "sim/hermite/pair_motion.hpp"

namespace lockstep::hermite {

// How far a step of dt has come.
struct Schedule {
  enum class Phase : std::uint8_t { findingPairs, findingTides, stepping, done };

  Phase phase = Phase::findingPairs;
  Ticks time = 0;  // of the block
  std::int64_t blocks = 0;
  std::int64_t starSteps = 0;

  // `next` is the earliest end of a step after this block.
  LOCKSTEP_HD void advance(Ticks next, int targets) {
    ++blocks;
    starSteps += targets;
    if (phase == Phase::findingPairs) {
      phase = Phase::findingTides;
    } else if (time == ticksPerStep) {
      phase = Phase::done;
    } else {
      phase = Phase::stepping;
      time = next;
    }
  }
};

struct StarSystem {
  Star* stars;  // those with mass come first
  int count;
  int sourceCount;
  const int* bodyOfStar;
  StepStatus* status;
  double tick;  // negative if time runs backwards
  double eta;
  ExternalField field;
  double fieldTime;  // at the start of the step

  // What a star has to do with a block.
  struct Duty {
    int targets;  // a leader has its partner's too
    Ticks until;  // the end of its step, if it is not in the block
  };
  [[nodiscard]] LOCKSTEP_HD Duty dutyOf(int index, const Schedule& now) const {
    const Star& star = stars[index];
    const bool isDue = now.phase == Schedule::Phase::stepping
                           ? star.time + star.step == now.time
                           : now.phase == Schedule::Phase::findingPairs || star.partner != noStar;
    if (!isDue) return {0, star.time + star.step};
    return {star.partner == noStar ? 1 : star.partner > index ? 2 : 0, ticksPerStep};
  }

  [[nodiscard]] LOCKSTEP_HD Source sourceAt(int index, Ticks time) const {
    const Star& star = stars[index];
    if (star.partner == noStar) return asSource(predicted(star, time), index, star.attraction);
    const int leader = lesser(index, star.partner);
    if (star.mode != PairMode::averaged)
      return asSource(targetsOfPair(leader, time).states[index == leader ? 0 : 1], leader,
                      star.attraction);
    return asSource(predicted(stars[leader], time), leader,
                    index == leader ? star.attraction + stars[star.partner].attraction : 0);
  }

  // Writes as many as dutyOf says.
  LOCKSTEP_HD void writeTargets(int index, Ticks time, Source* targets) const {
    if (stars[index].partner == noStar) {
      targets[0] = asSource(predicted(stars[index], time), index, 0);
      return;
    }
    const TwoStates both = targetsOfPair(index, time);
    for (int i = 0; i < 2; ++i) targets[i] = asSource(both.states[i], index, 0);
  }

  // `found` is for its targets. Returns the time at which its next step ends.
  LOCKSTEP_HD Ticks correct(int index, const Schedule& now, const Surroundings* found) const {
    Star& star = stars[index];
    if (star.partner == noStar) {
      correctSingle(index, now.time, found[0]);
    } else {
      correctPair(index, now.time, found);
    }
    if (!status->requireFinite(bodyOfStar[index], star.state.position, star.state.velocity))
      return ticksPerStep;
    if (star.step == 0) status->raise(Fault::collision, bodyOfStar[index]);
    return now.time + star.step;
  }

  // After all of a block's stars are corrected. A pair keeps the shorter of their steps for now.
  LOCKSTEP_HD void joinSuitor(int index) const {
    Star& star = stars[index];
    const int partner = star.suitor;
    if (partner < index || stars[partner].suitor != index || stars[partner].time != star.time)
      return;
    Star& other = stars[partner];
    const double attraction = star.attraction + other.attraction;
    const double share = other.attraction / attraction;
    other.state = other.state - star.state;
    other.pull = other.pull.plus(-1, star.pull);
    star.state = shifted(star.state, share, other.state);
    star.pull = star.pull.plus(share, other.pull);
    other.pull = other.pull.plus(1, pullOf(other.state, attraction));
    star.step = other.step = lesser(star.step, other.step);
    star.mode = other.mode = PairMode::resolved;
    star.partner = partner;
    other.partner = index;
  }

  // A star's own state and acceleration, at its time.
  [[nodiscard]] LOCKSTEP_HD Star unpaired(int index) const {
    Star star = stars[index];
    if (star.partner == noStar) return star;
    const Star& leader = stars[lesser(index, star.partner)];
    const Star& other = stars[greater(index, star.partner)];
    const double attraction = leader.attraction + other.attraction;
    const double share =
        (index < star.partner ? -other.attraction : leader.attraction) / attraction;
    star.state = shifted(leader.state, share, other.state);
    star.pull = leader.pull.plus(share, other.pull.plus(-1, pullOf(other.state, attraction)));
    star.partner = star.suitor = noStar;
    return star;
  }

 private:
  struct TwoStates {
    RelativeState states[2];
  };

  static LOCKSTEP_HD RelativeState shifted(const RelativeState& from, double share,
                                           const RelativeState& by) {
    return {addScaled(from.position, share, by.position),
            addScaled(from.velocity, share, by.velocity)};
  }

  [[nodiscard]] LOCKSTEP_HD double spanOf(Ticks ticks) const {
    return tick * static_cast<double>(ticks);
  }

  [[nodiscard]] LOCKSTEP_HD RelativeState predicted(const Star& star, Ticks time) const {
    const double h = spanOf(time - star.time);
    const auto [a, j] = star.pull;
    const auto [x, v] = star.state;
    return {addScaled(x, h, addScaled(v, 0.5 * h, addScaled(a, (1.0 / 3) * h, j))),
            addScaled(v, h, addScaled(a, 0.5 * h, j))};
  }

  [[nodiscard]] LOCKSTEP_HD Source asSource(const RelativeState& state, int group,
                                            double attraction) const {
    // By a mask, since GCC 12 may drop a vector's conversion to float and back.
    const auto cut = [](double x) {
      constexpr std::uint64_t bitsOfFloat = ~std::uint64_t{0} << 29U;
      return __builtin_bit_cast(double, __builtin_bit_cast(std::uint64_t, x) & bitsOfFloat);
    };
    const Vec3d high{cut(state.position.x), cut(state.position.y), cut(state.position.z)};
    return {high.as<float>(),
            static_cast<float>(attraction),
            (state.position - high).as<float>(),
            group,
            state.velocity.as<float>(),
            stars[group].softening2};
  }

  [[nodiscard]] LOCKSTEP_HD PairMotion motionOf(int leader) const {
    const Star& other = stars[stars[leader].partner];
    return {other.state, other.pull, stars[leader].attraction + other.attraction};
  }

  // Where the first target lies between the centre of mass and the leader. An averaged pair is a
  // point, and its second target is only a probe for the tide.
  [[nodiscard]] LOCKSTEP_HD double offsetOfFirst(int leader) const {
    const Star& star = stars[leader];
    const double other = stars[star.partner].attraction;
    return star.mode == PairMode::averaged ? 0 : other / (star.attraction + other);
  }

  [[nodiscard]] LOCKSTEP_HD_LARGE TwoStates targetsOfPair(int leader, Ticks time) const {
    const Star& star = stars[leader];
    const RelativeState apart = motionOf(leader).predicted(spanOf(time - star.time), star.mode);
    const RelativeState first = shifted(predicted(star, time), -offsetOfFirst(leader), apart);
    return {{first, shifted(first, 1, apart)}};
  }

  // The jerk is a central difference, over a time that is short for the field.
  [[nodiscard]] LOCKSTEP_HD_LARGE Pull fieldPullAt(const RelativeState& at, Ticks time) const {
    const double now = fieldTime + spanOf(time);
    const double rate = field.rateAt(at.position, at.velocity, now);
    const double h = rate > 0 ? 1e-5 / rate : tick;
    const Vec3d later = field.accelerationAt(addScaled(at.position, h, at.velocity), now + h);
    const Vec3d earlier = field.accelerationAt(addScaled(at.position, -h, at.velocity), now - h);
    return {0.5 * (later + earlier), (0.5 / h) * (later - earlier)};
  }

  // The nearest star, as a star or a pair's centre of mass sees it.
  struct Neighbour {
    RelativeState offset;
    double attraction = 0;       // its own
    double together = 0;         // with that of the one that sees it
    double distance = HUGE_VAL;  // with the softening
    double timeScale = HUGE_VAL;
  };

  static LOCKSTEP_HD Neighbour neighbourOf(const RelativeState& own, double attraction,
                                           float softening2, const Surroundings& found) {
    if (found.nearest == noStar) return {};
    const RelativeState offset = found.neighbour.state() - own;
    const double together = attraction + found.neighbour.attraction;
    const double distance = std::sqrt(softenedDistance2<double>(
        offset.position, std::fmax(softening2, found.neighbour.softening2)));
    return {offset, found.neighbour.attraction, together, distance,
            timeScaleOf(distance, offset.velocity, together)};
  }

  // Corrects a star or a centre of mass, and finds the step that it wants. `ownAcceleration` leaves
  // out the external field, which may be strong and says nothing of the star's encounters.
  LOCKSTEP_HD void advance(Star& star, Ticks time, const Pull& pull, double ownAcceleration,
                           const Neighbour& neighbour) const {
    const double h = spanOf(time - star.time);
    const Pull before = star.pull;
    star.pull = pull;
    star.time = time;
    // The floor keeps rounding from passing for change, where the forces on a star cancel.
    const double floor = 0.01 * neighbour.attraction / (neighbour.distance * neighbour.distance);
    const double a = std::fmin(length(pull.acceleration), ownAcceleration) + floor;
    const double j = length(pull.jerk);
    double wanted = star.wantedStep;
    if (h != 0) {
      const Vec3d change = before.acceleration - pull.acceleration;
      const Vec3d velocity =
          star.state.velocity + (0.5 * h) * addScaled(before.acceleration + pull.acceleration,
                                                      (1.0 / 6) * h, before.jerk - pull.jerk);
      star.state = {star.state.position + (0.5 * h) * addScaled(star.state.velocity + velocity,
                                                                (1.0 / 6) * h, change),
                    velocity};
      // Aarseth's criterion, from the second and third derivatives times h² and h³.
      const double a2 =
          length(addScaled(6.0 * change, h, addScaled(2.0 * before.jerk, 4.0, pull.jerk)));
      const double a3 = length(addScaled(12.0 * change, 6 * h, before.jerk + pull.jerk));
      const double a1 = j * std::abs(h);
      const double ratio = (a * a2 + a1 * a1) / (a1 * a3 + a2 * a2);
      wanted = ratio > 0 ? std::abs(h) * std::sqrt(eta * ratio) : HUGE_VAL;
      // On an orbit about a neighbour that gives most of the force, errors repeat and add up.
      const Vec3d passing = neighbour.offset.velocity;
      if (dot(passing, passing) * neighbour.distance < 2 * neighbour.together && 200 * floor > a)
        wanted *= 0.4;
    } else {
      const double share = std::sqrt(eta);
      if (wanted == 0)
        wanted = 0.1 * share *
                 std::fmin(a > 0 ? std::fmin(a / j, std::sqrt(neighbour.distance / a)) : HUGE_VAL,
                           neighbour.timeScale);
      wanted = std::fmin(wanted, share * neighbour.timeScale);
    }
    if (field.count > 0)
      wanted =
          std::fmin(wanted, std::sqrt(eta) / field.rateAt(star.state.position, star.state.velocity,
                                                          fieldTime + spanOf(time)));
    star.wantedStep = static_cast<float>(std::fmin(wanted, std::abs(spanOf(ticksPerStep))));
  }

  // The longest step that is no longer than `wanted`, and keeps the blocks in line. It is 0 if even
  // a tick is too long.
  [[nodiscard]] LOCKSTEP_HD Ticks stepWithin(double wanted, Ticks time) const {
    // A step of dt that a float has rounded down still counts as one.
    const double ticks = std::fmin((1 + 1e-6) * wanted / std::abs(tick), double{ticksPerStep});
    if (!(ticks >= 1)) return 0;
    const Ticks step = Ticks{1} << (63 - countLeadingZeros(static_cast<std::uint64_t>(ticks)));
    return time == 0 ? step : lesser(step, time & -time);
  }

  LOCKSTEP_HD void correctSingle(int index, Ticks time, const Surroundings& found) const {
    Star star = stars[index];
    const RelativeState at = predicted(star, time);
    const Neighbour neighbour = neighbourOf(at, star.attraction, star.softening2, found);
    advance(star, time, field.count > 0 ? found.pull.plus(1, fieldPullAt(at, time)) : found.pull,
            length(found.pull.acceleration), neighbour);
    star.step = stepWithin(star.wantedStep, time);
    if (time > 0) star.step = lesser(star.step, 2 * stars[index].step);

    const double inverse2 = 1 / (neighbour.distance * neighbour.distance);
    const Vec3d others =
        addScaled(found.pull.acceleration, -neighbour.attraction * inverse2 / neighbour.distance,
                  neighbour.offset.position);
    const bool suits = star.attraction > 0 && star.softening2 == 0 &&
                       found.neighbour.softening2 == 0 && time < ticksPerStep &&
                       length(others) < joinBelow * neighbour.together * inverse2;
    star.suitor = suits ? found.nearest : noStar;
    stars[index] = star;
  }

  LOCKSTEP_HD_LARGE void correctPair(int leader, Ticks time, const Surroundings* found) const {
    Star& star = stars[leader];
    Star& other = stars[star.partner];
    PairMotion motion = motionOf(leader);
    const double h = spanOf(time - star.time);
    const double offset = offsetOfFirst(leader);
    Pull pulls[2]{found[0].pull, found[1].pull};
    const double ownAcceleration =
        length(pulls[0].plus(offset, pulls[1].plus(-1, pulls[0])).acceleration);
    if (field.count > 0) {
      const TwoStates at = targetsOfPair(leader, time);
      for (int i = 0; i < 2; ++i) pulls[i] = pulls[i].plus(1, fieldPullAt(at.states[i], time));
    }
    const Pull tide = pulls[1].plus(-1, pulls[0]);
    const RelativeState center = predicted(star, time);
    Neighbour neighbour = neighbourOf(center, motion.attraction, 0, found[0]);
    if (const Neighbour second = neighbourOf(center, motion.attraction, 0, found[1]);
        second.distance < neighbour.distance)
      neighbour = second;
    const Vec4<double> perturber = extend(neighbour.offset.position, neighbour.attraction);

    if (h == 0) {
      star.wantedStep = other.wantedStep = 0;
      motion.tide = tide;
    } else {
      motion.correct(h, star.mode, tide, perturber);
    }
    advance(star, time, pulls[0].plus(offset, tide), ownAcceleration, neighbour);
    other.state = motion.state;
    other.pull = tide;
    other.time = time;
    star.suitor = other.suitor = noStar;

    const double timeScale = timeScaleOf(motion.state, motion.attraction);
    const double gamma = motion.gamma();
    if (gamma > 2 * joinBelow || neighbour.distance < length(motion.state.position))
      return part(leader, time, std::fmin(star.wantedStep, 0.25 * std::sqrt(eta) * timeScale));

    const KeplerOrbit orbit(motion.state, motion.attraction);
    const double tidalRadius = motion.tidalRadius(perturber);
    const double asPoint = neighbour.distance / farAsPoint;
    double wanted = star.wantedStep;
    // A massless star could come close unnoticed.
    if (sourceCount == count &&
        orbit.apocentre() < std::fmin(std::cbrt(averagedBelow) * tidalRadius, asPoint)) {
      star.mode = PairMode::averaged;
      // A light star would not shorten the step of the centre of mass.
      wanted = std::fmin(wanted, neighbour.timeScale / 4);
    } else {
      // The error is in proportion to γ, and to the fourth power of the step.
      const double resolving =
          timeScale * std::fmin(0.3 / std::sqrt(std::sqrt(gamma)), 3.0) * std::sqrt(eta);
      const double passing = motion.timeWithin(
          std::fmin(std::cbrt(passageBelow) * tidalRadius, std::fmin(asPoint, orbit.apocentre())));
      star.mode = stepWithin(std::fmin(wanted, passing), time) > stepWithin(resolving, time)
                      ? PairMode::passage
                      : PairMode::resolved;
      wanted = std::fmin(wanted, star.mode == PairMode::passage ? passing : resolving);
    }
    other.mode = star.mode;
    star.step = other.step = stepWithin(wanted, time);
    other.wantedStep = static_cast<float>(wanted);
  }

  LOCKSTEP_HD void part(int leader, Ticks time, double wanted) const {
    const int indices[2]{leader, stars[leader].partner};
    Star both[2]{unpaired(indices[0]), unpaired(indices[1])};
    for (int i = 0; i < 2; ++i) {
      both[i].wantedStep = static_cast<float>(wanted);
      both[i].step = stepWithin(wanted, time);
      stars[indices[i]] = both[i];
    }
  }
};

}  // namespace lockstep::hermite
