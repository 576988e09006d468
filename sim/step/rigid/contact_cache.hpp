// Converts between a World's cached contacts, which are ordered by body, and a step's contact
// points, which are listed under the bodies that found them.
#pragma once

#include <algorithm>
#include <numeric>

#include "sim/step/rigid/system.hpp"

namespace lockstep {

template <class Real>
struct HostContactPoints {
  std::vector<ContactRange> ofBody;
  std::vector<ContactPoint<Real>> contactPoints;
  std::vector<Vec3<Real>> torques;  // or none
};

template <class Real>
HostContactPoints<Real> contactsOf(const World& world, double massUnit, bool withTorques) {
  HostContactPoints<Real> result{std::vector<ContactRange>(world.count())};
  for (const CachedContact& contact : world.contacts) {
    const int next = static_cast<int>(result.contactPoints.size());
    ContactRange& range = result.ofBody[contact.body];
    range = {range.end == 0 ? next : range.first, next + 1};
    result.contactPoints.push_back(
        {contact.leverArm.template as<Real>(), contact.partner, contact.normal.template as<Real>(),
         static_cast<Real>(contact.gap), ((1 / massUnit) * contact.force).template as<Real>(),
         contact.color, contact.state, true});
    if (withTorques)
      result.torques.push_back(((1 / massUnit) * contact.torque).template as<Real>());
  }
  return result;
}

template <class Real>
std::vector<CachedContact> contactsOf(const HostContactPoints<Real>& host, double massUnit) {
  const auto forEachTouching = [&](auto visit) {
    for (int owner = 0; owner < std::ssize(host.ofBody); ++owner) {
      for (int k = host.ofBody[owner].first; k < host.ofBody[owner].end; ++k) {
        const ContactPoint<Real>& point = host.contactPoints[k];
        if (point.touches)
          visit(std::min(owner, point.partner),
                std::array{std::max(owner, point.partner), owner, k});
      }
    }
  };
  // A counting sort by body, and of keys alone, since the window waits for this to go back.
  std::vector<int> next(host.ofBody.size() + 1);
  forEachTouching([&](int body, auto /*key*/) { ++next[body + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<std::array<int, 3>> keys(next.back());
  forEachTouching([&](int body, auto key) { keys[next[body]++] = key; });

  std::vector<CachedContact> contacts;
  contacts.reserve(keys.size());
  for (int body = 0; body < std::ssize(host.ofBody); ++body) {
    const auto first = keys.begin() + std::ssize(contacts);
    const auto end = keys.begin() + next[body];
    std::sort(first, end);
    for (auto key = first; key != end; ++key) {
      const auto [partner, owner, k] = *key;
      const ContactPoint<Real>& point = host.contactPoints[k];
      contacts.push_back(
          {body, partner, massUnit * point.force.template as<double>(),
           point.leverArm.template as<double>(), point.normal.template as<double>(), point.gap,
           point.state, point.color,
           host.torques.empty() ? Vec3d{} : massUnit * host.torques[k].template as<double>()});
    }
  }
  return contacts;
}

}  // namespace lockstep
