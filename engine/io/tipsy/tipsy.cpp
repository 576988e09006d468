// Reads Tipsy in either byte order. The file does not say whether its header is padded or which
// fields are doubles, so both are inferred from its size.
#include "engine/io/tipsy/tipsy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/body_checks.hpp"
#include "engine/io/file/byte_cursor.hpp"
#include "engine/io/file/input_bytes.hpp"
#include "engine/io/table/text.hpp"
#include "engine/io/tipsy/units.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/softening.hpp"

namespace lockstep {
namespace {

// The size in bytes of each kind of number.
struct Widths {
  int position;
  int velocity;
  int other;
};
constexpr std::array<Widths, 4> knownWidths{{{4, 4, 4}, {8, 4, 4}, {8, 8, 4}, {8, 8, 8}}};

constexpr std::size_t bareHeaderBytes = 28;
constexpr std::size_t paddedHeaderBytes = 32;
// Bonsai writes this version number in the header's padding.
constexpr std::int32_t bonsaiVersion = 2;

struct Header {
  bool swapped;
  double time;
  std::int32_t total;
  std::int32_t dimensions;
  std::array<std::int32_t, 3> counts;
  bool isOfBonsai = false;  // its records end in an id instead of a softening and a potential

  [[nodiscard]] std::size_t recordBytes(Widths widths) const {
    std::size_t bytes = 0;
    for (std::size_t f = 0; f < tipsyFamilies.size(); ++f) {
      const int each =
          3 * (widths.position + widths.velocity) + (1 + tipsyFamilies.at(f).extras) * widths.other;
      bytes += static_cast<std::size_t>(counts.at(f)) * each;
    }
    return bytes;
  }
};

std::optional<Header> findHeader(std::string_view bytes) {
  constexpr std::size_t throughDimensions = 16;
  if (bytes.size() < throughDimensions) return std::nullopt;
  for (const bool swapped : {false, true}) {
    ByteCursor at(bytes, swapped);
    const auto integer = [&] { return at.read<std::int32_t>(); };
    const Header header{
        swapped, at.read<double>(), integer(), integer(), {integer(), integer(), integer()}};
    if (header.dimensions == 3) return header;
  }
  return std::nullopt;
}

void requireSoundCounts(const Header& header) {
  const auto [gas, dark, stars] = header.counts;
  if (std::min({gas, dark, stars}) < 0 || std::int64_t{gas} + dark + stars != header.total) {
    throw InputError(
        fmt::format("its Tipsy header counts {} gas, {} dark and {} star bodies, but {} in all",
                    gas, dark, stars, header.total));
  }
  if (!std::isfinite(header.time)) throw InputError("the time in its Tipsy header is not finite");
}

// Other programs write a softening of 0 to mean none, so 0 counts only if `zeroIsALength`.
InputFile readRecords(ByteCursor at, const Header& header, Widths widths, bool zeroIsALength) {
  requireRoomForBodies(header.total);
  // The spline law applies to the file's own softenings. One that the user gives uses Plummer's
  // law.
  const Assignment law{
      optionNamed("softening-law"), "spline", {.source = Source::input, .resetBy = "softening"}};
  InputFile file{.format = "tipsy", .options = {law}};
  std::vector<GasField>& gasFields = file.unmodelled.gasFields;
  file.unmodelled.gasBodies = header.counts[0];
  for (const std::string_view name : tipsyGasFields) file.unmodelled.addGasField(std::string(name));
  file.world.time = header.time;
  file.world.bodies.reserve(header.total);
  for (std::size_t f = 0; f < tipsyFamilies.size(); ++f) {
    const TipsyFamily& family = tipsyFamilies.at(f);
    for (int i = 0; i < header.counts.at(f); ++i) {
      file.world.add({.mass = at.real(widths.other),
                      .position = at.vector(widths.position),
                      .velocity = at.vector(widths.velocity),
                      .component = family.component});
      const bool endsInId = header.isOfBonsai && family.component != Component::gas;
      for (int extra = 0; extra < family.extras; ++extra) {
        if (endsInId && extra == family.softeningAt) {
          file.world.bodies.back().id = at.read<std::int64_t>();
          break;
        }
        const double value = at.real(widths.other);
        if (family.component == Component::gas) gasFields[extra].values.push_back(value);
        if (extra == family.softeningAt && (value > 0 || (value == 0 && zeroIsALength)) &&
            std::isfinite(value))
          file.world.bodies.back().softening = value * tipsyReach / splineSupport;
      }
    }
  }
  requireSoundBodies(file.world);
  std::erase_if(gasFields, [](const GasField& field) {
    return field.name.empty() || std::ranges::count(field.values, 0.0) == std::ssize(field.values);
  });
  return file;
}

// Parses a count followed by the ids, either as text or as a 4-byte count and 4- or 8-byte
// integers.
std::optional<std::vector<std::int64_t>> parseIds(std::string_view bytes, const Header& header) {
  std::vector<std::int64_t> ids;
  // pynbody may write the ids in the opposite byte order to the bodies.
  for (const bool swapped : {header.swapped, !header.swapped}) {
    ByteCursor binary(bytes, swapped);
    if (binary.read<std::int32_t>() != header.total) continue;
    for (const std::size_t width : {4, 8}) {
      if (bytes.size() != sizeof header.total + width * header.total) continue;
      while (std::ssize(ids) < header.total)
        ids.push_back(static_cast<std::int64_t>(binary.whole(width)));
      return ids;
    }
  }
  constexpr std::string_view blanks = " \t\r\n";
  for (std::size_t at = 0; (at = bytes.find_first_not_of(blanks, at)) != std::string_view::npos;) {
    const std::string_view word = bytes.substr(at, bytes.find_first_of(blanks, at) - at);
    const std::optional<std::int64_t> id = parseTableInteger(word);
    if (!id) return std::nullopt;
    ids.push_back(*id);
    at += word.size();
  }
  if (std::ssize(ids) != header.total + 1 || ids.front() != header.total) return std::nullopt;
  ids.erase(ids.begin());
  return ids;
}

void readIdsBeside(const std::filesystem::path& path, const Header& header, InputFile& file) {
  const std::optional<std::filesystem::path> side = plainOrGzipped(tipsyArrayPath(path, "iord"));
  if (!side) return;
  try {
    const auto ids = parseIds(InputBytes(*side).view(), header);
    if (!ids) throw InputError(fmt::format("it does not hold {} ids", header.total));
    for (int i = 0; i < header.total; ++i) file.world.bodies[i].id = (*ids)[i];
  } catch (const InputError& error) {
    file.warnings.push_back(fmt::format("the bodies are numbered in order, and {} is not used: {}",
                                        side->filename().string(), error.what()));
  }
}

void readGasArray(const std::filesystem::path& path, const std::string& name, InputFile& file) {
  const std::filesystem::path side = tipsyArrayPath(path, name);
  try {
    const InputBytes bytes(plainOrGzipped(side).value_or(side));
    const std::vector<TableLine> lines = splitLines(bytes.view());
    if (std::ssize(lines) != file.world.count() + 1)
      throw InputError(fmt::format("it does not hold {} values", file.world.count()));
    if (file.unmodelled.gasField(name) != nullptr) throw InputError("it is listed twice");
    GasField& field = file.unmodelled.addGasField(name);
    for (std::size_t body = 0; body < file.unmodelled.gasBodies; ++body)
      field.values.push_back(parseTableNumber(lines[body + 1].text).value_or(NAN));
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{}, which belongs to it: {}", side.filename().string(), error.what()));
  }
}

InputFile readWithFilesBeside(const std::filesystem::path& path, ByteCursor records,
                              const Header& header, Widths widths) {
  const std::optional<TipsyInfo> info = readTipsyInfo(path);
  if (info && (info->bodies != header.total || info->time != header.time)) {
    throw InputError(
        fmt::format("{} beside it is for another number of bodies or another time; "
                    "mend or delete that",
                    tipsyInfoPath(path).filename().string()));
  }
  InputFile file = readRecords(records, header, widths, info && info->gravitationalConstant);
  readIdsBeside(path, header, file);
  if (!info) {
    applyTipsyParameters(file, path);
    return file;
  }
  restoreRun(file, *info);
  for (const std::string& name : info->gasArrays) readGasArray(path, name, file);
  return file;
}

}  // namespace

bool looksLikeTipsy(std::string_view bytes) { return findHeader(bytes).has_value(); }

InputFile readTipsy(const std::filesystem::path& path, std::string_view bytes) {
  if (bytes.size() < bareHeaderBytes) throw InputError("it is cut short within its Tipsy header");
  Header header = findHeader(bytes).value();
  requireSoundCounts(header);
  for (const Widths widths : knownWidths) {
    for (const std::size_t headerBytes : {paddedHeaderBytes, bareHeaderBytes}) {
      if (headerBytes + header.recordBytes(widths) != bytes.size()) continue;
      ByteCursor padding(bytes.substr(bareHeaderBytes, headerBytes - bareHeaderBytes),
                         header.swapped);
      header.isOfBonsai = padding.read<std::int32_t>() == bonsaiVersion && widths.position == 4;
      return readWithFilesBeside(path, {bytes.substr(headerBytes), header.swapped}, header, widths);
    }
  }
  const std::size_t expected = paddedHeaderBytes + header.recordBytes(knownWidths.front());
  throw InputError(
      fmt::format("{}: its Tipsy header counts {} bodies, which take {} bytes, but it has {}",
                  bytes.size() < expected ? "it is cut short" : "its size is wrong", header.total,
                  expected, bytes.size()));
}

}  // namespace lockstep
