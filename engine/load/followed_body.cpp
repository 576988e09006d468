#include "engine/load/followed_body.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/file/files.hpp"
#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

FollowedBody findBody(const FollowedBody& wanted, const World& world) {
  if (!wanted.name.empty()) return {world.bodies[bodyToFollow(wanted.name, world.names)].id};
  if (wanted.id && std::ranges::count(world.bodies, *wanted.id, &Body::id) == 0)
    throw InputError(fmt::format("there is no body with id {} to follow", formatId(*wanted.id)));
  return wanted;
}

}  // namespace

int bodyToFollow(const std::string& wanted, const std::map<int, std::string>& names) {
  constexpr std::size_t mostListed = 12;
  std::vector<std::string_view> known;
  for (const auto& [body, name] : names) {
    if (lowerCase(name) == lowerCase(wanted)) return body;
    if (known.size() <= mostListed)
      known.emplace_back(known.size() < mostListed ? std::string_view(name) : "and more");
  }
  throw InputError(
      fmt::format("there is no body named '{}' to follow; {}", wanted,
                  known.empty() ? "these have only ids, which a click in the window or --out shows"
                                : fmt::format("there are {}", fmt::join(known, ", "))));
}

void findFollowedBodies(Options& options, const World& world) {
  FollowedBody& first = options.viewSettings.follow;
  // The camera waits for a body that an inlet or an edit may bring.
  const bool gainsBodies =
      !world.inlets.empty() || options.schedule.changes("add") || options.schedule.changes("copy");
  if (!first.name.empty() || !gainsBodies) first = findBody(first, world);
  if (!options.schedule.changes("follow")) return;
  std::vector<ScheduledChange> changes(options.schedule.begin(), options.schedule.end());
  for (ScheduledChange& each : changes) {
    if (auto* const body = std::get_if<FollowedBody>(&each.change.value))
      *body = findBody(*body, world);
  }
  options.schedule = Schedule(std::move(changes));
}

}  // namespace lockstep
