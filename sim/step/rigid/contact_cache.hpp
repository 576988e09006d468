// Converts between a World's cached contacts, which are ordered by body, and a step's contact
// points, which are listed under the bodies that found them.
#pragma once

#include <algorithm>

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
  std::vector<CachedContact> contacts;
  contacts.reserve(host.contactPoints.size());
  for (int body = 0; body < std::ssize(host.ofBody); ++body) {
    for (int k = host.ofBody[body].first; k < host.ofBody[body].end; ++k) {
      const ContactPoint<Real>& contactPoint = host.contactPoints[k];
      if (!contactPoint.touches) continue;
      contacts.push_back(
          {std::min(body, contactPoint.partner), std::max(body, contactPoint.partner),
           massUnit * contactPoint.force.template as<double>(),
           contactPoint.leverArm.template as<double>(), contactPoint.normal.template as<double>(),
           contactPoint.gap, contactPoint.state, contactPoint.color,
           host.torques.empty() ? Vec3d{} : massUnit * host.torques[k].template as<double>()});
    }
  }
  std::stable_sort(contacts.begin(), contacts.end(), [](const auto& a, const auto& b) {
    return std::pair(a.body, a.partner) < std::pair(b.body, b.partner);
  });
  return contacts;
}

}  // namespace lockstep
