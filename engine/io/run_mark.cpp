#include "engine/io/run_mark.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <sstream>

#include "engine/io/checkpoint/checkpoint.hpp"
#include "engine/io/checkpoint/point_masses.hpp"
#include "engine/io/checkpoint/rigid_bodies.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/hdf5/hdf5.hpp"
#include "engine/io/snapshot_formats.hpp"
#include "engine/io/tipsy/info.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

// The FNV-1a hash, which gives the same result on every machine.
struct Digester {
  std::uint64_t state = 0xcbf29ce484222325U;

  void add(std::string_view bytes) {
    for (const char byte : bytes)
      state = (state ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3U;
  }
  void add(double number) {
    const auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
    add({bytes.data(), bytes.size()});
  }
  void add(Vec3d vector) {
    for (const double part : {vector.x, vector.y, vector.z}) add(part);
  }
  [[nodiscard]] std::int64_t digest() const {
    return 1 + static_cast<std::int64_t>(state % largestMarkValue);
  }
};

// A plain split at commas. That suffices for Lockstep's own tables, which quote only the last
// column.
std::vector<std::string> nextPlainFields(std::istream& table) {
  std::array<char, 4096> line{};
  table.getline(line.data(), line.size());
  std::istringstream text(line.data());
  std::vector<std::string> fields;
  for (std::string field; std::getline(text, field, ',');) fields.push_back(field);
  return fields;
}

RunMark readTableMark(const fs::path& path) {
  std::ifstream table(path, std::ios::binary);
  const std::vector<std::string> header = nextPlainFields(table);
  const std::vector<std::string> row = nextPlainFields(table);
  RunMark mark;
  if (!isOwnCsvHeader(header)) return mark;
  for (const auto& [name, value] : runMarkFields) {
    const auto place = static_cast<std::size_t>(std::ranges::find(header, name) - header.begin());
    if (place < std::min(header.size(), row.size()))
      mark.*value = markValueOf(std::strtod(row[place].c_str(), nullptr));
  }
  return mark;
}

RunMark markInText(std::string_view text) {
  RunMark mark;
  for (const auto& [name, value] : runMarkFields) {
    const std::string key = fmt::format(" {}=", name);
    const std::size_t place = text.find(key, text.find("Lockstep "));
    if (place == std::string_view::npos) continue;
    const std::string rest(text.substr(place + key.size()));
    mark.*value = markValueOf(std::strtod(rest.c_str(), nullptr));
  }
  return mark;
}

// From the start of a .vtu or a .dump file.
std::optional<RunMark> readCommentedMark(const fs::path& path) {
  std::array<char, 256> bytes{};
  std::ifstream(path, std::ios::binary).read(bytes.data(), bytes.size() - 1);
  const std::string_view start(bytes.data());
  if (!start.starts_with("<?xml") && !start.starts_with("ITEM: ")) return std::nullopt;
  return markInText(start);
}

bool isOwnTable(const fs::path& path) {
  std::ifstream table(path, std::ios::binary);
  const std::vector<std::string> header = nextPlainFields(table);
  if (!isOwnCsvHeader(header)) return false;
  const bool named = header.back() == "name";
  for (std::string line; std::getline(table, line);) {
    if (named ? line.starts_with('#') : line.find('#') != std::string::npos) return false;
  }
  return true;
}

// Reads only regular files, because reading a pipe would consume it.
template <class Read>
auto ifReadable(const fs::path& path, Read read) -> decltype(read()) {
  try {
    if (fs::is_regular_file(path)) return read();
  } catch (const std::runtime_error&) {
    return {};
  }
  return {};
}

}  // namespace

std::int64_t digestOf(std::string_view bytes, std::int64_t earlier) {
  Digester digester;
  digester.add(static_cast<double>(earlier));
  digester.add(bytes);
  return digester.digest();
}

std::int64_t digestOf(const World& world) {
  Digester digester;
  digester.add(world.time);
  digester.add(world.field);
  for (const Body& body : world.bodies) {
    digester.add(body.mass);
    digester.add(body.softening);
    digester.add(body.position);
    digester.add(body.velocity);
    if (body.radius > 0) digester.add(body.radius);
  }
  if (!world.potentials.empty()) {
    Hdf5Writer file;
    addPotentials(file, "/world", world);
    digester.add(file.wholeImage());
  }
  if (world.isRigid()) {
    // Reuse the checkpoint writer, which already lists all the state of rigid bodies.
    Hdf5Writer file;
    addRigidState(file, "/world", world);
    digester.add(file.wholeImage());
  }
  return digester.digest();
}

std::string textOf(const RunMark& mark) {
  std::string text = "Lockstep";
  for (const auto& [name, value] : runMarkFields)
    if (mark.*value != 0) text += fmt::format(" {}={}", name, mark.*value);
  return text;
}

RunMark readRunMark(const fs::path& path) {
  return ifReadable(path, [&] {
    if (looksLikeHdf5(path)) {
      const Hdf5Reader file(path);
      return isCheckpoint(file) ? readCheckpointMark(file) : markInText(file.text(runMarkDataset));
    }
    if (const std::optional<RunMark> mark = readCommentedMark(path)) return *mark;
    const std::optional<TipsyInfo> info = readTipsyInfo(path);
    return info ? info->mark : readTableMark(path);
  });
}

bool isOwnSnapshot(const fs::path& path) {
  return ifReadable(path, [&] {
    if (looksLikeHdf5(path)) return isCheckpoint(Hdf5Reader(path));
    return readTipsyInfo(path).has_value() || isOwnTable(path);
  });
}

bool isCheckpointFile(const fs::path& path) {
  return ifReadable(path, [&] { return looksLikeHdf5(path) && isCheckpoint(Hdf5Reader(path)); });
}

}  // namespace lockstep
