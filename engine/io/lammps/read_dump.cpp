// A dump: frames, each of items that start with a line "ITEM: NAME".
#include <fmt/core.h>

#include <algorithm>

#include "engine/io/body_checks.hpp"
#include "engine/io/file/word_cursor.hpp"
#include "engine/io/lammps/read.hpp"
#include "engine/io/packing/sphere_rows.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// The dump gives the bounds around a tilted box, which are wider than its sides.
PackingBox readDumpBox(WordCursor& cursor) {
  const bool isTilted = cursor.word(3) == "xy";
  if (cursor.word(3) == "abc")
    cursor.fail("its box is general triclinic; write it with dump_modify triclinic/general no");
  PackingBox box;
  std::size_t flag = isTilted ? 6 : 3;
  for (bool& periodic : box.periodic) periodic = cursor.word(flag++) == "pp";
  Vec3d high{};
  for (const auto axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
    cursor.next();
    box.low.*axis = cursor.finite(0, "the low bound");
    high.*axis = cursor.finite(1, "the high bound");
    if (isTilted) box.tilt.*axis = cursor.finite(2, "the tilt");
  }
  const auto [xy, xz, yz] = box.tilt;
  box.low -= Vec3d{std::min({0.0, xy, xz, xy + xz}), std::min(0.0, yz), 0};
  high -= Vec3d{std::max({0.0, xy, xz, xy + xz}), std::max(0.0, yz), 0};
  box.size = high - box.low;
  return box;
}

// From shares of the box's sides, and back.
Vec3d placeInBox(const PackingBox& box, Vec3d share) {
  return box.low + componentProduct(box.size, share) +
         Vec3d{box.tilt.x * share.y + box.tilt.y * share.z, box.tilt.z * share.z, 0};
}

Vec3d sharesOfBox(const PackingBox& box, Vec3d position) {
  const Vec3d own = position - box.low;
  const double z = own.z / box.size.z;
  const double y = (own.y - box.tilt.z * z) / box.size.y;
  return {(own.x - box.tilt.x * y - box.tilt.y * z) / box.size.x, y, z};
}

// Renames one kind of coordinates to x, y and z, and returns its suffix: s is scaled, and u is
// unwrapped.
std::string_view chooseCoordinates(std::vector<Column>& columns) {
  for (const std::string_view suffix : {"", "s", "u", "su"}) {
    const auto find = [&](char axis) {
      return std::ranges::find(columns, fmt::format("{}{}", axis, suffix), &Column::name);
    };
    if (find('x') == columns.end() || find('y') == columns.end() || find('z') == columns.end())
      continue;
    for (const char axis : {'x', 'y', 'z'}) find(axis)->name = {axis};
    return suffix;
  }
  return {};
}

// An atom that has crossed a periodic side comes back to its neighbours.
void placeDumpedAtoms(Packing& packing, std::string_view suffix) {
  if (suffix.empty()) return;
  if (!packing.box) throw InputError("it has no BOX BOUNDS, which its coordinates refer to");
  const PackingBox& box = *packing.box;
  for (Body& body : packing.world.bodies) {
    if (suffix.starts_with('s')) body.position = placeInBox(box, body.position);
    if (suffix.ends_with('u')) {
      const Vec3d share = sharesOfBox(box, body.position);
      const Vec3d crossings{box.periodic[0] ? std::floor(share.x) : 0,
                            box.periodic[1] ? std::floor(share.y) : 0,
                            box.periodic[2] ? std::floor(share.z) : 0};
      body.position -= placeInBox(box, crossings) - box.low;
    }
    if (!isFinite(body.position)) throw InputError("its box has no size, or too large a one");
  }
}

void readDumpedAtoms(WordCursor& cursor, std::int64_t atoms, std::string_view given,
                     Packing& packing) {
  std::vector<Column> columns;
  for (const std::string_view name : std::span(cursor.words()).subspan(2))
    columns.push_back({.name = std::string(name)});
  // Lockstep's own dump says there which of its solids are not spheres.
  if (std::ranges::count(columns, "AsphericalShape.X", &Column::name) > 0) {
    for (Column& column : columns) {
      if (column.name == "element") column.name = "shape";
    }
  }
  if (!given.empty()) columns = SphereRows::columnsNamed(given);
  const std::string_view suffix = chooseCoordinates(columns);
  SphereRows rows(columns, packing);
  std::int64_t count = 0;
  for (; cursor.next() && cursor.word(0) != "ITEM:"; ++count) {
    if (cursor.words().size() != columns.size()) {
      cursor.fail(fmt::format("it has {} columns, where an atom has {}", cursor.words().size(),
                              columns.size()));
    }
    try {
      rows.add(cursor.words());
    } catch (const InputError& error) {
      cursor.fail(error.what());
    }
  }
  if (count != atoms)
    cursor.fail(fmt::format("its frame announces {} atoms, but ends after {}", atoms, count));
  sortSolidsById(packing.world);
  placeDumpedAtoms(packing, suffix);
}

void readDumpFrame(WordCursor cursor, std::string_view columns, Packing& packing) {
  std::optional<std::int64_t> atoms;
  while (cursor.next()) {
    if (cursor.word(0) != "ITEM:") continue;
    if (cursor.word(1) == "NUMBER") {
      if (cursor.word(3) != "ATOMS") cursor.fail("it is a dump of contacts or bonds, not of atoms");
      cursor.next();
      atoms = cursor.whole(0, "the number of atoms");
      requireRoomForBodies(*atoms);
    } else if (cursor.word(1) == "BOX") {
      packing.box = readDumpBox(cursor);
    } else if (cursor.word(1) == "ATOMS" && atoms) {
      return readDumpedAtoms(cursor, *atoms, columns, packing);
    }
  }
  cursor.fail("its frame ends before the NUMBER OF ATOMS and the ATOMS");
}

}  // namespace

bool startsAsLammpsDump(std::string_view text) {
  constexpr std::size_t longestTitle = 1 << 16;
  WordCursor cursor(text.substr(0, longestTitle));
  return cursor.next() && cursor.word(0) == "ITEM:" &&
         (cursor.word(1).starts_with("TIME") || cursor.word(1) == "UNITS");
}

Packing readLammpsDump(std::string_view text, const PackingChoice& choice) {
  constexpr std::string_view mark = "ITEM: TIMESTEP";
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; (at = text.find(mark, at)) != std::string_view::npos; at += mark.size())
    starts.push_back(at);
  if (starts.empty()) throw InputError("it has no ITEM: TIMESTEP");
  Packing packing{.format = "lammps-dump", .frames = starts.size()};
  for (WordCursor top(text.substr(0, starts.front())); top.next();) {
    if (top.word(1) == "UNITS" && top.next()) packing.units = lammpsUnitsNamed(top.word(0));
  }
  const std::size_t frame = indexOfFrame(choice.frame, starts.size());
  starts.push_back(text.size());
  const WordCursor cursor(text.substr(starts[frame], starts[frame + 1] - starts[frame]),
                          std::ranges::count(text.substr(0, starts[frame]), '\n'));
  try {
    readDumpFrame(cursor, choice.columns, packing);
  } catch (const InputError& error) {
    if (frame == 0 || frame + 1 < packing.frames) throw;
    throw InputError(
        fmt::format("{}; if the file is cut short, frame = -2 takes the one before", error.what()));
  }
  return packing;
}

}  // namespace lockstep
