// Vectors and osculating elements from JPL Horizons, as CSV or in its labelled layout.
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "engine/io/body_checks.hpp"
#include "engine/io/orbits/ephemeris.hpp"
#include "engine/io/table/text.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/kepler.hpp"

namespace lockstep {
namespace {

constexpr std::string_view startOfRecords = "$$SOE";
constexpr std::string_view endOfRecords = "$$EOE";

using HorizonsLines = std::span<const TableLine>;

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// One ephemeris: its header, and its records for one or more dates.
class HorizonsBlock {
 public:
  HorizonsBlock(HorizonsLines header, const TableLine& start, HorizonsLines records)
      : header_(header), start_(start), records_(records) {}

  InputFile read(std::optional<double> epoch) {
    requireUsable();
    readRecord(epoch);
    const CatalogEntry center = entryAsJplNames(required("Center body name"));
    const CatalogEntry target = entryAsJplNames(required("Target body name"));
    if (center.name.empty() || target.name.empty()) failAt(start_, "its header names no body");
    InputFile file = newEphemeris("horizons", date_, center);
    // A barycentre's mass is that of its bodies, among which the target may be.
    if (const std::optional<double> mass = massOfMajorBody(center.code); center.code > 9 && mass)
      addToEphemeris(file, center, {.mass = *mass});
    const auto [position, velocity] =
        inEcliptic(values_.contains("EC") ? fromElements() : fromVectors());
    if (file.world.count() == 0 || target.code != center.code) {
      addToEphemeris(file, target,
                     {.mass = massOfMajorBody(target.code).value_or(statedMass()),
                      .position = position,
                      .velocity = velocity});
    }
    requireSoundBodies(file.world);
    return file;
  }

 private:
  // What follows "label :" in the header, or nothing.
  [[nodiscard]] std::string_view stated(std::string_view label) const {
    for (const TableLine& line : header_) {
      const std::string_view text = trimmed(line.text);
      if (text.starts_with(label) && mentions(text, ":"))
        return trimmed(text.substr(text.find(':') + 1));
    }
    return {};
  }

  [[nodiscard]] std::string_view required(std::string_view label) const {
    if (const std::string_view text = stated(label); !text.empty()) return text;
    failAt(start_, fmt::format("the header above it has no line '{}'; keep all of the text that "
                               "Horizons gives",
                               label));
  }

  void requireUsable() const {
    const auto refuse = [&](std::string_view what, std::string_view wanted) {
      failAt(start_, fmt::format("its ephemeris is {}; ask Horizons for {}", what, wanted));
    };
    if (stated("Output type").empty() && !stated("Target body name").empty())
      refuse("a table for an observer", "a vector table or osculating elements");
    if (!required("Output type").starts_with("GEOMETRIC"))
      refuse("corrected for the time that light takes", "geometric states");
    if (const std::string_view site = stated("Center-site name");
        !site.empty() && site != "BODY CENTER" && site != "GEOCENTRIC")
      refuse("from a site on a surface", "a body's centre, such as @sun");
    if (const TableFields names = columns(); !names.empty() && names[0].starts_with("JDUT"))
      refuse("in universal time", "TDB");
  }

  // Their names stand between the last two rules of the header.
  [[nodiscard]] TableFields columns() const {
    const auto isStars = [](const TableLine& line) {
      return trimmed(line.text).starts_with("***");
    };
    const auto end = std::find_if_not(header_.rbegin(), header_.rend(), isStars);
    TableFields names;
    for (const TableLine& line :
         HorizonsLines(std::find_if(end, header_.rend(), isStars).base(), end.base())) {
      const TableFields more = splitFields(line.text, mentions(line.text, ",") ? ',' : ' ');
      names.insert(names.end(), more.begin(), more.end());
    }
    return names;
  }

  static bool beginsRecord(const TableLine& line) {
    return mentions(line.text, "A.D.") || mentions(line.text, "B.C.") || mentions(line.text, ",");
  }

  static double dateOf(const TableLine& line) {
    const std::string_view text = trimmed(line.text);
    const std::optional<double> date = parseTableNumber(text.substr(0, text.find_first_of(" ,")));
    if (!date || !std::isfinite(*date))
      failAt(line, "its record does not start with a Julian date");
    return *date;
  }

  void readRecord(std::optional<double> epoch) {
    if (records_.empty()) failAt(start_, "its ephemeris has no records");
    auto first = std::ranges::find_if(records_, [&](const TableLine& line) {
      return epoch && beginsRecord(line) && std::abs(dateOf(line) - *epoch) <= sameEpoch;
    });
    if (first == records_.end()) first = records_.begin();
    record_ = *first;
    date_ = dateOf(record_);
    TableFields names = columns();
    std::vector<std::string> cells;
    if (mentions(record_.text, ",")) {
      for (const std::string_view cell : splitCells(record_.text, ',')) cells.emplace_back(cell);
    } else {
      // Its first line has the dates, and the others have the numbers, with or without labels.
      names.erase(names.begin(), std::ranges::find_if(names, [](auto name) {
                    return name == "X" || name == "EC" || name == "VX";
                  }));
      for (auto line = first + 1; line != records_.end() && !beginsRecord(*line); ++line) {
        for (std::string_view rest = line->text; !(rest = trimmed(rest)).empty();) {
          const std::size_t label = rest.find('=');
          if (label < rest.size()) rest = trimmed(rest.substr(label + 1));
          cells.emplace_back(rest.substr(0, rest.find_first_of(" \t")));
          rest.remove_prefix(cells.back().size());
        }
      }
    }
    for (std::size_t at = 0; at < std::min(names.size(), cells.size()); ++at)
      values_.try_emplace(names[at], std::move(cells[at]));
  }

  [[nodiscard]] double value(std::string_view name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) {
      failAt(record_, fmt::format("its record has no {}; ask Horizons for the state vector, or for "
                                  "elements",
                                  name));
    }
    const std::optional<double> number = parseTableNumber(found->second);
    if (!number || !std::isfinite(*number))
      failAt(record_,
             fmt::format("{} is '{:.40}', which is not a finite number", name, found->second));
    return *number;
  }

  // Its units of length and of time, in au and days.
  [[nodiscard]] std::pair<double, double> units() const {
    constexpr double kilometre = 1e5 / cgs::astronomicalUnit;
    const std::string_view text = required("Output units");
    if (text.starts_with("AU-D")) return {1, 1};
    if (text.starts_with("KM-D")) return {kilometre, 1};
    if (text.starts_with("KM-S")) return {kilometre, 1 / cgs::day};
    failAt(start_, fmt::format("its units are '{:.40}', and not AU-D, KM-D or KM-S", text));
  }

  [[nodiscard]] RelativeState fromVectors() const {
    const auto [length, time] = units();
    return {length * Vec3d{value("X"), value("Y"), value("Z")},
            (length / time) * Vec3d{value("VX"), value("VY"), value("VZ")}};
  }

  // The mean motion gives the attraction that Horizons used. The true anomaly stays precise for a
  // comet, whose mean anomaly is almost 360°.
  [[nodiscard]] RelativeState fromElements() const {
    const auto [length, time] = units();
    const auto angle = [&](std::string_view name) { return radiansPerDegree * value(name); };
    const double attraction =
        std::pow(angle("N") / time, 2) * std::pow(length * std::abs(value("A")), 3);
    if (!(value("QR") > 0 && value("EC") >= 0 && attraction > 0))
      failAt(record_, "its elements make no orbit; ask Horizons for vectors");
    return atTrueAnomaly({length * value("QR"), value("EC"), angle("IN"), angle("OM"), angle("W")},
                         angle("TA"), attraction);
  }

  // Until 2021 the plane had a line of its own.
  [[nodiscard]] RelativeState inEcliptic(RelativeState state) const {
    const std::string_view frame = required("Reference frame");
    const std::string_view plane = stated("Coordinate systm");
    const bool isOfJ2000 = frame.starts_with("ICRF") || mentions(frame, "J2000");
    if (isOfJ2000 && (plane.empty() ? frame : plane).starts_with("Ecliptic")) return state;
    if (!frame.starts_with("ICRF") || !(plane.empty() || plane.starts_with("Earth Mean Equator"))) {
      failAt(start_, fmt::format("its frame is '{:.60}'; ask Horizons for the ICRF, or for the "
                                 "ecliptic of J2000",
                                 isOfJ2000 && !plane.empty() ? plane : frame));
    }
    constexpr double obliquity = 84381.448 / 3600 * radiansPerDegree;
    const Quaternion<double> turn = rotationBy(Vec3d{-obliquity, 0, 0});
    return {rotated(state.position, turn), rotated(state.velocity, turn)};
  }

  // From "GM= 62.6284" or "GM (km^3/s^2) = 5959.9155+-0.004", and otherwise 0.
  [[nodiscard]] double statedMass() const {
    for (const TableLine& line : header_) {
      const std::size_t at = line.text.find("GM");
      if (at == std::string_view::npos) continue;
      const std::string_view rest = line.text.substr(at + 2);
      const std::size_t equals = rest.find('=');
      if (equals == std::string_view::npos || rest.find_first_not_of(" ,()kms^/-23") < equals)
        continue;
      std::string_view number = trimmed(rest.substr(equals + 1));
      number = number.substr(0, std::min(number.find(' '), number.find("+-")));
      if (const std::optional<double> gm = parseTableNumber(number)) return massOfGm(*gm);
    }
    return 0;
  }

  HorizonsLines header_;
  const TableLine& start_;
  HorizonsLines records_;
  TableLine record_{};
  double date_ = 0;
  std::map<std::string_view, std::string> values_;
};

}  // namespace

bool startsAsHorizons(std::string_view start) {
  for (std::size_t at = 0; (at = start.find(startOfRecords, at)) != std::string_view::npos; ++at) {
    const std::size_t before =
        at == 0 ? std::string_view::npos : start.find_last_not_of(" \t", at - 1);
    if (before == std::string_view::npos || start[before] == '\n' || start[before] == '\r')
      return true;
  }
  return false;
}

// People often paste the answers for several bodies into one file.
InputFile readHorizons(std::string_view text, const ReadHints& hints) {
  const std::string plain = withPlainSpaces(text);
  const std::vector<TableLine> lines = splitLines(plain);
  const auto find = [&](auto from, std::string_view marker) {
    return std::find_if(from, lines.end(),
                        [&](const TableLine& line) { return trimmed(line.text) == marker; });
  };
  std::deque<InputFile> blocks;
  EphemerisJoiner joiner;
  for (auto header = lines.begin(), start = header;
       (start = find(header, startOfRecords)) != lines.end();) {
    const auto end = find(start, endOfRecords);
    if (end == lines.end()) failAt(*start, "its ephemeris is cut short, and has no $$EOE");
    InputFile& block =
        blocks.emplace_back(HorizonsBlock({header, start}, *start, {start + 1, end})
                                .read(blocks.empty() ? hints.epoch : joiner.epoch()));
    try {
      joiner.join(block);
    } catch (const InputError& error) {
      failAt(*start, error.what());
    }
    header = end + 1;
  }
  if (blocks.empty()) throw InputError("its $$SOE must stand on a line of its own");
  InputFile file = newEphemeris("horizons", blocks[0].world.time, blocks[0].ephemeris.center);
  for (const InputFile& block : blocks) {
    for (int i = 0; i < block.world.count(); ++i)
      addToEphemeris(file, entryOf(block, i), block.world.bodies[i]);
  }
  return file;
}

}  // namespace lockstep
