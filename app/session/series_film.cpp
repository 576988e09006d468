#include "app/session/series_film.hpp"

#include "engine/load/base_chain.hpp"
#include "engine/load/built_in_scenes.hpp"
#include "engine/load/load.hpp"

namespace lockstep {

SeriesFilm::SeriesFilm(std::vector<std::filesystem::path> members, Layer user)
    : members_(std::move(members)), user_(std::move(user)) {}

bool SeriesFilm::isReadyFor(double place) {
  const auto member = static_cast<int>(std::clamp(place, 0.0, lastPlace()));
  const std::array needed{member, after(member), after(after(member))};
  std::erase_if(read_,
                [&](const auto& each) { return std::ranges::count(needed, each.first) == 0; });
  for (const int each : needed) {
    if (read_.contains(each)) continue;
    std::packaged_task<Snapshot()> task([path = members_[each], user = user_] {
      return std::make_shared<const RunSpec>(readScene(path.string(), user));
    });
    read_[each] = task.get_future();
    reader_.post(std::packaged_task<void()>(std::move(task)));
  }
  const auto isRead = [&](int each) {
    return read_[each].wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  return isRead(member) && isRead(after(member));
}

void SeriesFilm::moveTo(double place) {
  place = std::clamp(place, 0.0, lastPlace());
  const auto member = static_cast<int>(place);
  if (member != member_) {
    isReadyFor(place);
    Snapshot from = read_[member].get();
    Snapshot to = read_[after(member)].get();
    PeriodicBox box = from->world.periodic;
    if (const double side = from->unmodelled.periodicBox; side > 0)
      box = {.period = {side, side, side}};
    between_.emplace(from->world, to->world, from->options.settings.gravitationalConstant, box);
    from_ = std::move(from);
    to_ = std::move(to);
    member_ = member;
  }
  share_ = place - member;
}

std::span<const Vec4f> SeriesFilm::display(const DisplayMapping& mapping) {
  between_->display(share_, mapping, buffer_);
  return buffer_;
}

Series seriesToFilm(const std::string& input) {
  const std::string root = baseChainOf(input).root;
  Series series = isBuiltInScene(root) ? Series{} : findSeries(root);
  if (series.members.size() < 2) {
    throw InputError(
        input +
        " is not one of a series of snapshots, such as --every writes, nor a folder with one");
  }
  return series;
}

}  // namespace lockstep
