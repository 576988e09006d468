#include "render/solids/sticks.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace lockstep::render {
namespace {

constexpr std::int32_t noBody = -1;

std::uint32_t packColor(glm::vec3 color) { return glm::packUnorm4x8({color, 1}); }

template <class Visit>
void forEachMark(std::span<const std::byte> marks, Visit visit) {
  for (std::size_t at = 0; at + sizeof(ContactMark) <= marks.size(); at += sizeof(ContactMark)) {
    ContactMark mark;
    std::memcpy(&mark, &marks[at], sizeof mark);
    visit(mark);
  }
}

// A hash of the contact's bodies, from 0 to 1. It is the same in every frame, so that a random
// subset of the contacts does not flicker.
float lotOf(const ContactMark& mark) {
  std::uint32_t bits = static_cast<std::uint32_t>(mark.body) * 0x9E3779B1U +
                       static_cast<std::uint32_t>(mark.partner) * 0x85EBCA77U;
  bits = (bits ^ (bits >> 15)) * 0xC2B2AE3DU;
  return static_cast<float>(bits >> 8) * 0x1p-24F;
}

float shareOf(std::span<const std::byte> marks, float wanted) {
  return wanted * sizeof(ContactMark) / static_cast<float>(marks.size());
}

bool isLoaded(const ContactMark& mark) {
  return mark.normalForce > 0 && !std::isinf(mark.normalForce);
}

struct Loads {
  float mean;
  float hiddenUpTo;
};

// The mean force, and the force below which contacts are hidden. The more contacts there are, the
// larger the fraction hidden, so that the strong force chains stay visible.
Loads loadsOf(std::span<const std::byte> marks) {
  constexpr float allShownUpTo = 1000;
  const float sampled = shareOf(marks, 20'000);
  int loaded = 0;
  std::vector<float> sample;
  forEachMark(marks, [&](const ContactMark& mark) {
    if (!isLoaded(mark)) return;
    ++loaded;
    if (lotOf(mark) < sampled) sample.push_back(mark.normalForce);
  });
  const float mean = meanForce(marks);
  if (loaded <= allShownUpTo || sample.empty()) return {mean, 0};

  const float hiddenShare = 1 - std::pow(allShownUpTo / loaded, 0.5F);
  const auto limit = sample.begin() + static_cast<int>(hiddenShare * sample.size());
  std::nth_element(sample.begin(), limit, sample.end());
  // The factor below 1 keeps all contacts visible when their forces are equal, as in a lattice.
  return {mean, 0.9F * *limit};
}

std::vector<Stick> forceChains(std::span<const std::byte> marks) {
  constexpr std::size_t mostSticks = 1'000'000;
  const Loads loads = loadsOf(marks);
  std::vector<Stick> sticks;
  forEachMark(marks, [&](const ContactMark& mark) {
    if (!(mark.normalForce > loads.hiddenUpTo) || loads.mean == 0 || sticks.size() >= mostSticks)
      return;
    const float overMean = mark.normalForce / loads.mean;
    // A bar grows from nothing as its force passes the limit, so that it does not blink.
    const float grown = std::min(1.0F, 3 * (1 - loads.hiddenUpTo / mark.normalForce));
    const float radius = mark.size * grown * std::min(0.115F * std::pow(overMean, 0.6F), 0.4F);
    const std::uint32_t color = packColor(forceColorAt(placeOfForce(overMean)));
    sticks.push_back({mark.point, radius, mark.body, color});
    if (mark.partner != noBody) sticks.push_back({mark.point, radius, mark.partner, color});
  });
  return sticks;
}

std::vector<Stick> stateBeads(std::span<const std::byte> marks) {
  // Sliding is the rarest state and the one to look for, so it is the largest.
  constexpr std::array<float, 3> radii{0.13F, 0.2F, 0.26F};
  const float shown = shareOf(marks, 250'000);
  std::vector<Stick> sticks;
  forEachMark(marks, [&](const ContactMark& mark) {
    if (lotOf(mark) >= shown) return;
    sticks.push_back({mark.point, mark.size * radii.at(mark.state), noBody,
                      packColor(contactStateColors.at(mark.state))});
  });
  return sticks;
}

}  // namespace

float placeOfForce(float overMean) { return 1.35F / 4 * std::log2(1 + overMean); }

// Lightness rises along the ramp, so that it is readable in greyscale too.
glm::vec3 forceColorAt(float share) {
  constexpr std::array<glm::vec3, 5> ramp{{{0.25F, 0.36F, 0.78F},
                                           {0.66F, 0.34F, 0.76F},
                                           {0.98F, 0.42F, 0.38F},
                                           {1.0F, 0.72F, 0.25F},
                                           {1.0F, 0.98F, 0.8F}}};
  const float place = std::min(4 * share, ramp.size() - 1.001F);
  const auto below = static_cast<std::size_t>(place);
  return glm::mix(ramp.at(below), ramp.at(below + 1), glm::fract(place));
}

float meanForce(std::span<const std::byte> marks) {
  double sum = 0;
  int loaded = 0;
  forEachMark(marks, [&](const ContactMark& mark) {
    if (!isLoaded(mark)) return;
    sum += mark.normalForce;
    ++loaded;
  });
  return static_cast<float>(sum / std::max(loaded, 1));
}

std::vector<Stick> ropeSticks(std::span<const Rope> ropes, std::span<const WallPose> poses) {
  constexpr float radius = 0.0022F;
  const std::uint32_t color = packColor({0.86F, 0.84F, 0.78F});
  std::vector<Stick> sticks;
  for (const Rope& rope : ropes) {
    if (poses[rope.wall].gone) continue;
    sticks.push_back({poses[rope.wall].point, radius, rope.body, color});
    sticks.push_back({poses[rope.wall].point, 5 * radius, noBody, color});
  }
  return sticks;
}

std::vector<Stick> contactSticks(Overlay overlay, std::span<const std::byte> marks) {
  if (overlay == Overlay::bodies || marks.empty()) return {};
  return overlay == Overlay::forces ? forceChains(marks) : stateBeads(marks);
}

}  // namespace lockstep::render
