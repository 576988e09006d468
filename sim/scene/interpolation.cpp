#include "sim/scene/interpolation.hpp"

#include <unordered_map>

#include "sim/core/parallel.hpp"
#include "sim/device/rotation.hpp"

namespace lockstep {
namespace {

Quaternion<double> turnedPartWay(Quaternion<double> from, Quaternion<double> to, double share) {
  const Quaternion<double> turn = composed(inverse(from), to);
  const double sine = length(turn.xyz());
  if (sine == 0) return from;
  const double angle = 2 * std::atan2(sine, std::abs(turn.w));
  return composed(from, rotationBy(std::copysign(share * angle / sine, turn.w) * turn.xyz()));
}

}  // namespace

Interpolation::Interpolation(const World& from, const World& to, double gravitationalConstant,
                             const PeriodicBox& box)
    : from_(from),
      to_(to),
      box_(box),
      later_(from.bodies.size()),
      gravitationalConstant_(gravitationalConstant) {
  std::unordered_map<std::int64_t, int> places;
  for (int body = 0, next = 0; body < from.count(); ++body) {
    const std::int64_t id = from.bodies[body].id;
    // They are mostly in the same order.
    if (next >= to.count() || to.bodies[next].id != id) {
      for (int place = static_cast<int>(places.empty() ? 0 : to.count()); place < to.count();
           ++place)
        places.try_emplace(to.bodies[place].id, place);
      const auto found = places.find(id);
      later_[body] = found != places.end() ? found->second : none;
    } else {
      later_[body] = next;
    }
    if (later_[body] != none) next = later_[body] + 1;
  }
  if (from.isRigid() || from.bodies.empty() || box.repeats()) return;
  const auto heaviest = std::ranges::max_element(from.bodies, {}, &Body::mass);
  const auto place = static_cast<int>(heaviest - from.bodies.begin());
  if (gravitationalConstant * heaviest->mass > 0 && heaviest->mass > 0.9 * totalMass(from) &&
      later_[place] != none)
    sun_ = place;
}

RelativeState Interpolation::onCubic(int body, double share) const {
  const Body& first = from_.bodies[body];
  const Body& last = to_.bodies[later_[body]];
  const double span = to_.time - from_.time;
  const Vec3d expected = (span / 2) * (first.velocity + last.velocity);
  const Vec3d chord = expected + box_.shortest(last.position - first.position - expected);
  // Of a body that bounces or orbits between the two, the velocities would lead far astray.
  const auto tangent = [&](Vec3d velocity) {
    const double way = std::abs(span) * length(velocity);
    return (way > 2 * length(chord) ? 2 * length(chord) / way : 1) * span * velocity;
  };
  const double rest = 1 - share;
  const Vec3d position = first.position + (share * share * (1 + 2 * rest)) * chord +
                         (share * rest * rest) * tangent(first.velocity) -
                         (share * share * rest) * tangent(last.velocity);
  return {box_.repeats() ? box_.wrapped(position) : position,
          rest * first.velocity + share * last.velocity};
}

RelativeState Interpolation::stateAt(int body, double share) const {
  const Body& first = from_.bodies[body];
  // One that is gone by the next snapshot stays where it was last seen.
  if (share == 0 || later_[body] == none) return {first.position, first.velocity};
  if (sun_ == none || body == sun_) return onCubic(body, share);
  const double attraction = gravitationalConstant_ * (from_.bodies[sun_].mass + first.mass);
  const auto orbiting = [&](const Body& planet, const Body& sun, double shareOfSpan) {
    return KeplerOrbit({planet.position - sun.position, planet.velocity - sun.velocity}, attraction)
        .after(shareOfSpan * (to_.time - from_.time));
  };
  const RelativeState forth = orbiting(first, from_.bodies[sun_], share);
  const RelativeState back =
      orbiting(to_.bodies[later_[body]], to_.bodies[later_[sun_]], share - 1);
  const RelativeState sun = onCubic(sun_, share);
  const double weight = share * share * (3 - 2 * share);
  const RelativeState blend{
      sun.position + addScaled(forth.position, weight, back.position - forth.position),
      sun.velocity + addScaled(forth.velocity, weight, back.velocity - forth.velocity)};
  // The two orbits of a moon, or across a close encounter, have nothing to do with each other.
  return length(back.position - forth.position) < 0.2 * length(forth.position)
             ? blend
             : onCubic(body, share);
}

Body Interpolation::bodyAt(int body, double share) const {
  Body between = from_.bodies[body];
  const RelativeState state = stateAt(body, share);
  between.position = state.position;
  between.velocity = state.velocity;
  return between;
}

void Interpolation::display(double share, const DisplayMapping& mapping,
                            std::vector<Vec4f>& buffer) const {
  const int count = from_.count();
  buffer.resize(displayLength(from_));
  forEachIndex(count, [&](int body) {
    const Body& first = from_.bodies[body];
    const RelativeState state = stateAt(body, share);
    const double quantity = mapping.quantity == Quantity::speed  ? length(state.velocity)
                            : mapping.quantity == Quantity::mass ? first.mass
                            : mapping.quantity == Quantity::step ? first.step
                                                                 : length(first.acceleration);
    const auto value =
        mapping.quantity == Quantity::none ? 0 : static_cast<float>(std::log10(quantity));
    const Vec3<float> place = (mapping.scale * (state.position - mapping.origin)).as<float>();
    if (!from_.isRigid()) {
      buffer[body] = extend(place, value);
      return;
    }
    const RigidBody& solid = from_.rigidBodies[body];
    const Vec4f ball = extend(place, solid.shape.isPoint()
                                         ? mapping.pointRadius
                                         : static_cast<float>(mapping.scale * solid.shape.radius));
    const bool turns = later_[body] != none && to_.isRigid();
    const Vec4f orientation =
        (turns ? turnedPartWay(solid.orientation, to_.rigidBodies[later_[body]].orientation, share)
               : solid.orientation)
            .as<float>();
    putSolid(buffer.data(), count, body, ball, orientation, value);
  });
}

}  // namespace lockstep
