#include "app/control/followed_body.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/io/files.hpp"
#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

void findFollowedBody(Look& look, const World& world) {
  if (!look.followedName.empty())
    look.follow = world.bodies[bodyToFollow(std::exchange(look.followedName, {}), world.names)].id;
  if (look.follow && std::ranges::count(world.bodies, *look.follow, &Body::id) == 0)
    throw InputError(fmt::format("there is no body with id {} to follow", formatId(*look.follow)));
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
  findFollowedBody(options.look, world);
  for (ScheduledChange& change : options.schedule.edit()) {
    if (change.name != "follow") continue;
    Options later = optionsFrom({{change.name, change.value}});
    findFollowedBody(later.look, world);
    change.value = optionNamed(change.name).get(later);
  }
}

}  // namespace lockstep
