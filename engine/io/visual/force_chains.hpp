// Force chains: the network of the bodies that push on each other.
#pragma once

#include "sim/core/world.hpp"

namespace lockstep {

// Calls visit(contact, normalForce) for each link that carries a load. Two bodies make one link,
// with the sum over their contact points. Each point of contact with a wall is a link of its own.
template <class Visit>
void forEachChainLink(const World& world, Visit visit) {
  const std::vector<CachedContact>& contacts = world.contacts;
  double normalForce = 0;
  for (auto each = contacts.begin(); each != contacts.end(); ++each) {
    normalForce += dot(each->force, each->normal);
    const auto next = each + 1;
    if (each->partner < world.count() && next != contacts.end() && next->body == each->body &&
        next->partner == each->partner)
      continue;
    if (normalForce > 0) visit(*each, normalForce);
    normalForce = 0;
  }
}

}  // namespace lockstep
