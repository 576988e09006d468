#include "app/session/series_player.hpp"

#include <algorithm>

#include "engine/load/base_chain.hpp"
#include "engine/load/built_in_scenes.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// A built-in scene wins over a folder of its name.
Series seriesAt(const std::string& input) {
  return isBuiltInScene(input) ? Series{} : findSeries(input);
}

Series severalAt(const std::string& input) {
  Series series = seriesAt(input);
  return series.members.size() < 2 ? Series{} : series;
}

}  // namespace

std::string inputToOpen(const std::string& input) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(input, ignored)) return input;
  const Series series = seriesAt(input);
  return series.members.empty() ? input : series.members.front().string();
}

void SeriesPlayer::open(const std::string& input) {
  root_ = baseChainOf(input).root;
  series_ = severalAt(root_);
  placeSought_ = series_.place;
}

bool SeriesPlayer::exists() {
  series_ = severalAt(root_);
  return length() > 0;
}

std::filesystem::path SeriesPlayer::seek(int place, bool relative) {
  if (!exists())
    throw InputError("this is not one of a series of snapshots, such as --every writes");
  placeSought_ = std::clamp(place + (relative ? placeSought_ : 0), 0, length() - 1);
  return series_.members.at(placeSought_);
}

}  // namespace lockstep
