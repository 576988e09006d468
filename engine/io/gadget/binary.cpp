// Reads Gadget's formats 1 and 2, which are Fortran records with the length before and after each.
// In format 1 the order identifies the records. In format 2 a small label record precedes each.
#include <fmt/core.h>

#include <map>

#include "engine/io/body_checks.hpp"
#include "engine/io/file/byte_cursor.hpp"
#include "engine/io/file/input_bytes.hpp"
#include "engine/io/gadget/units.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

constexpr std::size_t markerBytes = 4;
constexpr std::size_t labelRecordBytes = 8;
constexpr std::size_t classicHeaderBytes = 256;
// GADGET-4's header has three arrays indexed by particle type, followed by a fixed part.
constexpr std::size_t modernBytesPerType = 24;
constexpr std::size_t modernFixedBytes = 48;

bool isHeaderLength(std::size_t bytes) {
  return bytes == classicHeaderBytes ||
         (bytes > modernFixedBytes && bytes % modernBytesPerType == 0 &&
          bytes <= modernFixedBytes + mostTypes * modernBytesPerType);
}

struct GadgetDialect {
  bool swapped;
  bool labelled;
};

std::optional<GadgetDialect> findDialect(std::string_view bytes) {
  for (const bool swapped : {false, true}) {
    ByteCursor at(bytes, swapped);
    const std::size_t length = at.read<std::uint32_t>();
    if (length == labelRecordBytes && bytes.substr(markerBytes, 4) == "HEAD")
      return {{swapped, true}};
    at.skip(length);
    const bool cutShort = length == classicHeaderBytes && bytes.size() < length + 2 * markerBytes;
    if (isHeaderLength(length) && (cutShort || at.read<std::uint32_t>() == length))
      return {{swapped, false}};
  }
  return std::nullopt;
}

GadgetHeader parseGadgetHeader(std::string_view record, bool swapped) {
  if (!isHeaderLength(record.size()))
    throw InputError(fmt::format("its header has {} bytes, as no Gadget's has", record.size()));
  const bool classic = record.size() == classicHeaderBytes;
  const std::size_t types =
      classic ? usualTypeCount : (record.size() - modernFixedBytes) / modernBytesPerType;
  GadgetHeader header{.counts = std::vector<std::uint64_t>(types),
                      .totals = std::vector<std::uint64_t>(types),
                      .masses = std::vector<double>(types)};
  ByteCursor at(record, swapped);
  const auto readCounts = [&](std::vector<std::uint64_t>& counts) {
    for (std::uint64_t& count : counts) count = at.whole(classic ? 4 : 8);
  };
  readCounts(header.counts);
  if (!classic) readCounts(header.totals);
  for (double& mass : header.masses) mass = at.read<double>();
  header.time = at.read<double>();
  header.redshift = at.read<double>();
  if (classic) {
    constexpr std::size_t flagBytes = 4;
    at.skip(2 * flagBytes);
    readCounts(header.totals);
    at.skip(flagBytes);
    header.files = at.read<std::int32_t>();
    header.boxSize = at.read<double>();
    header.omegaMatter = at.read<double>();
    header.omegaLambda = at.read<double>();
    header.hubbleParameter = at.read<double>();
  } else {
    header.boxSize = at.read<double>();
    header.files = at.read<std::int32_t>();
  }
  return header;
}

// One file. The constructor checks that all records are complete and match the header's counts.
class GadgetRecords {
 public:
  explicit GadgetRecords(const std::filesystem::path& path) : bytes_(path), rest_(bytes_.view()) {
    const std::optional<GadgetDialect> dialect = findDialect(rest_);
    if (!dialect) throw InputError("it is not in Gadget's format 1 or 2");
    dialect_ = *dialect;
    findBlocks();
    header_ = parseGadgetHeader(blocks_["HEAD"], dialect_.swapped);

    std::uint64_t bodies = 0;
    std::uint64_t withMasses = 0;
    for (std::size_t type = 0; type < header_.counts.size(); ++type) {
      // Capped, so that the sums cannot overflow.
      const std::uint64_t count = std::min<std::uint64_t>(header_.counts[type], UINT32_MAX);
      bodies += count;
      if (header_.masses[type] == 0) withMasses += count;
    }
    positions_ = measure("POS", bodies, 3);
    velocities_ = measure("VEL", bodies, 3);
    if (!dialect_.labelled || blocks_.contains("ID")) ids_ = measure("ID", bodies, 1);
    masses_ = measure("MASS", withMasses, 1);
    if (!dialect_.labelled) labelGasBlocks(withMasses > 0 ? 5 : 4);
  }

  [[nodiscard]] bool labelled() const { return dialect_.labelled; }
  [[nodiscard]] const GadgetHeader& header() const { return header_; }

  void readInto(World& world, std::span<const TypeCursor> cursors) {
    for (TypeCursor cursor : cursors) {
      for (std::uint64_t k = 0; k < header_.counts[cursor.type]; ++k) {
        Body& body = world.bodies[cursor.next(world)];
        body.position = positions_.at.vector(positions_.width);
        body.velocity = velocities_.at.vector(velocities_.width);
        if (ids_.width > 0) body.id = static_cast<std::int64_t>(ids_.at.whole(ids_.width));
        if (header_.masses[cursor.type] == 0) body.mass = masses_.at.real(masses_.width);
      }
    }
  }

  // The gas fields, converted to physical coordinates.
  [[nodiscard]] Unmodelled gas() const {
    constexpr auto names =
        std::to_array<std::pair<std::string_view, const char*>>({{"U", "InternalEnergy"},
                                                                 {"RHO", "Density"},
                                                                 {"NE", "ElectronAbundance"},
                                                                 {"NH", "NeutralHydrogenAbundance"},
                                                                 {"HSML", "SmoothingLength"},
                                                                 {"SFR", "StarFormationRate"},
                                                                 {"TEMP", "Temperature"}});
    Unmodelled gas{.gasBodies = header_.counts[0]};
    for (const auto& [label, name] : names) {
      const auto block = blocks_.find(label);
      if (block == blocks_.end() || !holdsOneForEachGasBody(block->second)) continue;
      GasField& field = gas.addGasField(label == "U" && flag(entropyFlagAt) ? "Entropy" : name);
      const double factor = header_.gasFactor(field);
      ByteCursor at(block->second, dialect_.swapped);
      while (field.values.size() < gas.gasBodies)
        field.values.push_back(factor * at.real(block->second.size() / gas.gasBodies));
    }
    return gas;
  }

 private:
  // Byte offsets in the classic header.
  static constexpr std::size_t starFormationFlagAt = 88;
  static constexpr std::size_t coolingFlagAt = 120;
  static constexpr std::size_t entropyFlagAt = 192;

  [[nodiscard]] bool flag(std::size_t at) const {
    const std::string_view header = blocks_.at("HEAD");
    return header.size() == classicHeaderBytes &&
           ByteCursor(header.substr(at), dialect_.swapped).read<std::int32_t>() == 1;
  }

  [[nodiscard]] bool holdsOneForEachGasBody(std::string_view block) const {
    const std::uint64_t count = header_.counts[0];
    return count > 0 && (block.size() == 4 * count || block.size() == 8 * count);
  }

  // In format 1, the header's flags say which blocks follow.
  void labelGasBlocks(std::size_t next) {
    for (const std::string_view label : {"U", "RHO", "NE", "NH", "HSML", "SFR"}) {
      if (label.starts_with('N') ? !flag(coolingFlagAt)
                                 : label == "SFR" && !flag(starFormationFlagAt))
        continue;
      if (next >= records_.size() || !holdsOneForEachGasBody(records_[next])) return;
      blocks_.emplace(label, records_[next++]);
    }
  }

  struct Numbers {
    ByteCursor at{{}, false};
    std::size_t width = 0;  // in bytes
  };

  std::string_view nextRecord(std::string_view name) {
    ByteCursor at(rest_, dialect_.swapped);
    const std::size_t length = at.read<std::uint32_t>();
    if (rest_.size() < length + 2 * markerBytes) {
      throw InputError(fmt::format("it is cut short: {} takes {} bytes, but only {} are left", name,
                                   length + 2 * markerBytes, rest_.size()));
    }
    at.skip(length);
    if (const std::size_t closing = at.read<std::uint32_t>(); closing != length) {
      throw InputError(fmt::format("it is damaged: {} starts with the length {}, but ends with {}",
                                   name, length, closing));
    }
    const std::string_view record = rest_.substr(markerBytes, length);
    rest_.remove_prefix(length + 2 * markerBytes);
    return record;
  }

  void findBlocks() {
    constexpr std::array<std::string_view, 5> used{"HEAD", "POS", "VEL", "ID", "MASS"};
    for (std::size_t number = 0; !rest_.empty(); ++number) {
      const std::string name = fmt::format("block {}", number + 1);
      std::string_view label = number < used.size() ? used.at(number) : "";
      if (dialect_.labelled) {
        label = nextRecord("the label of " + name).substr(0, 4);
        label = label.substr(0, label.find_first_of(std::string_view(" \0", 2)));
      }
      blocks_.emplace(label, records_.emplace_back(nextRecord(name)));
    }
  }

  [[nodiscard]] Numbers measure(std::string_view label, std::uint64_t bodies, int each) const {
    if (bodies == 0) return {};
    const auto block = blocks_.find(label);
    if (block == blocks_.end())
      throw InputError(fmt::format("it is cut short: it ends without its {} block", label));
    const std::size_t size = block->second.size();
    for (const std::size_t width : {4, 8}) {
      if (size == bodies * each * width) return {{block->second, dialect_.swapped}, width};
    }
    throw InputError(
        fmt::format("its header counts {} bodies for the {} block, which take {} or {} bytes, but "
                    "the block has {}",
                    bodies, label, bodies * each * 4, bodies * each * 8, size));
  }

  InputBytes bytes_;
  std::string_view rest_;
  GadgetDialect dialect_{};
  std::map<std::string_view, std::string_view> blocks_;
  std::vector<std::string_view> records_;
  GadgetHeader header_;
  Numbers positions_, velocities_, ids_, masses_;
};

}  // namespace

bool looksLikeGadgetBinary(std::string_view bytes) { return findDialect(bytes).has_value(); }

InputFile readGadgetBinary(const std::filesystem::path& path, const ReadHints& hints) {
  const GadgetSet set(path, [](const auto& part) { return GadgetRecords(part).header(); });
  InputFile file = set.blankFile(GadgetRecords(path).labelled() ? "gadget2" : "gadget1");
  set.readInto(file.world, [&](const auto& part, const GadgetHeader& header, auto cursors) {
    GadgetRecords records(part);
    if (records.header().counts != header.counts) throw InputError("it changed while it was read");
    records.readInto(file.world, cursors);
    append(file.unmodelled, records.gas());
  });
  settleGadgetUnits(file, set.header(), hints);
  return file;
}

}  // namespace lockstep
