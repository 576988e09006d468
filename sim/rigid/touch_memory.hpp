// Converts between a World's remembered contacts, which are ordered by body, and a step's touches,
// which are listed under the bodies that found them.
#pragma once

#include <algorithm>

#include "sim/rigid/system.hpp"

namespace lockstep {

template <class Real>
struct HostTouches {
  std::vector<TouchRange> ofBody;
  std::vector<Touch<Real>> touches;
};

template <class Real>
HostTouches<Real> touchesOf(const World& world, double massUnit) {
  HostTouches<Real> result{std::vector<TouchRange>(world.count())};
  for (const RememberedContact& contact : world.contacts) {
    const int next = static_cast<int>(result.touches.size());
    TouchRange& range = result.ofBody[contact.body];
    range = {range.end == 0 ? next : range.first, next + 1};
    result.touches.push_back({contact.lever.template as<Real>(), contact.partner,
                              contact.normal.template as<Real>(), static_cast<Real>(contact.gap),
                              ((1 / massUnit) * contact.force).template as<Real>(), contact.color,
                              contact.state, true});
  }
  return result;
}

template <class Real>
std::vector<RememberedContact> contactsOf(const HostTouches<Real>& host, double massUnit) {
  std::vector<RememberedContact> contacts;
  contacts.reserve(host.touches.size());
  for (int body = 0; body < std::ssize(host.ofBody); ++body) {
    for (int k = host.ofBody[body].first; k < host.ofBody[body].end; ++k) {
      const Touch<Real>& touch = host.touches[k];
      if (!touch.touches) continue;
      contacts.push_back({std::min(body, touch.partner), std::max(body, touch.partner),
                          massUnit * touch.force.template as<double>(),
                          touch.lever.template as<double>(), touch.normal.template as<double>(),
                          touch.gap, touch.state, touch.color});
    }
  }
  std::stable_sort(contacts.begin(), contacts.end(), [](const auto& a, const auto& b) {
    return std::pair(a.body, a.partner) < std::pair(b.body, b.partner);
  });
  return contacts;
}

}  // namespace lockstep
