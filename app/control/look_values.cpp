#include "app/control/look_values.hpp"

#include <fmt/format.h>

#include "app/control/option_values.hpp"
#include "app/io/table_numbers.hpp"
#include "sim/core/body_id.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

std::vector<double> parseNumbers(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view entry : commaSeparated(text))
    numbers.push_back(parseReal(entry, Sign::any));
  return numbers;
}

}  // namespace

std::optional<CameraPlace> parseCameraPlace(std::string_view text) {
  if (text == automatic) return std::nullopt;
  const std::size_t count = commaSeparated(text).size();
  if (count != 2 && count != 3 && count != 6) {
    throw InputError(
        fmt::format("must be auto or AZIMUTH,ELEVATION[,DISTANCE[,X,Y,Z]], not '{}'", text));
  }
  const std::vector<double> numbers = parseNumbers(text);
  CameraPlace place{numbers[0], numbers[1]};
  if (std::abs(place.elevation) > 90)
    throw InputError(fmt::format("needs an elevation from -90 to 90, not {}", place.elevation));
  if (count > 2 && numbers[2] <= 0)
    throw InputError(fmt::format("needs a distance above 0, not {}", numbers[2]));
  if (count > 2) place.distance = numbers[2];
  if (count > 3) place.target = Vec3d{numbers[3], numbers[4], numbers[5]};
  return place;
}

std::string formatCameraPlace(const std::optional<CameraPlace>& place) {
  if (!place) return std::string(automatic);
  std::string text = fmt::format("{:.6g},{:.6g}", place->azimuth, place->elevation);
  if (!place->distance) return text;
  text += fmt::format(",{:.6g}", *place->distance);
  if (!place->target) return text;
  // To a millionth of the distance, however far the scene is from the origin.
  const double unit = std::pow(10.0, std::floor(std::log10(*place->distance)) - 6);
  for (const double value : {place->target->x, place->target->y, place->target->z}) {
    const double rounded = unit * std::round(value / unit) + 0.0;
    // At the ends of a double's range, rounding overflows.
    text +=
        std::abs(rounded) < 1e308 ? fmt::format(",{:.15g}", rounded) : fmt::format(",{}", value);
  }
  return text;
}

void parseFollowed(std::string_view text, Look& look) {
  const bool isNumber = text.find_first_not_of("+-0123456789") == std::string_view::npos;
  look.follow = isNumber ? parseTableInteger(text) : std::nullopt;
  if (isNumber && !look.follow) look.follow = parseLong(text, 0);
  look.followedName = isNumber || text == notUsed ? "" : text;
}

std::string formatFollowed(const Look& look) {
  if (look.follow) return formatId(*look.follow);
  return look.followedName.empty() ? std::string(notUsed) : look.followedName;
}

std::optional<ValueRange> parseValueRange(std::string_view text) {
  if (text == automatic) return std::nullopt;
  if (commaSeparated(text).size() == 2) {
    const std::vector<double> ends = parseNumbers(text);
    if (0 <= ends[0] && ends[0] < ends[1]) return ValueRange{ends[0], ends[1]};
  }
  throw InputError(fmt::format("must be auto or LOW,HIGH, rising from 0 or more, not '{}'", text));
}

std::string formatValueRange(const std::optional<ValueRange>& range) {
  return range ? fmt::format("{},{}", range->low, range->high) : std::string(automatic);
}

}  // namespace lockstep
