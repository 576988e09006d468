// A data file: a title, a header of counts and bounds, and then sections.
#include <fmt/core.h>

#include <algorithm>

#include "engine/io/body_checks.hpp"
#include "engine/io/file/word_cursor.hpp"
#include "engine/io/lammps/read.hpp"
#include "engine/io/packing/sphere_rows.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

struct AtomStyle {
  std::string_view name;
  std::string_view columns;
};

constexpr std::string_view sphereStyleColumns = "id type diameter density x y z";
constexpr std::string_view atomicStyleColumns = "id type x y z";
constexpr auto atomStyles = std::to_array<AtomStyle>({
    {"sphere", sphereStyleColumns},
    {"granular", sphereStyleColumns},
    {"bpm/sphere", "id - type diameter density x y z"},
    {"atomic", atomicStyleColumns},
    {"charge", "id type - x y z"},
    {"bond", "id - type x y z"},
    {"angle", "id - type x y z"},
    {"molecular", "id - type x y z"},
    {"full", "id - type - x y z"},
});

// A row of atoms may end in these, which count its crossings of periodic sides.
constexpr std::size_t imageFlags = 3;

class LammpsDataReader {
 public:
  LammpsDataReader(std::string_view text, std::string_view columns)
      : cursor_(text.substr(std::min(text.find_first_of("\r\n"), text.size()))), columns_(columns) {
    constexpr std::string_view key = "units = ";
    const std::string_view title = text.substr(0, text.find_first_of("\r\n"));
    if (const std::size_t at = title.find(key); at != std::string_view::npos) {
      const std::string_view name = title.substr(at + key.size());
      packing_.units = lammpsUnitsNamed(name.substr(0, name.find_first_of(", \t")));
    }
  }

  Packing read() {
    readHeader();
    while (!cursor_.words().empty()) {
      const std::string_view name = cursor_.word(0);
      if (name == "Atoms") {
        readAtoms();
      } else if (name == "Velocities") {
        readVelocities();
      } else if (name == "Masses") {
        while (nextRow()) masses_[cursor_.whole(0, "the type")] = cursor_.finite(1, "the mass");
      } else {
        while (nextRow()) continue;
      }
    }
    if (packing_.world.count() != atoms_) throw InputError("it has no section Atoms");
    if (!packing_.hasMasses && !masses_.empty()) takeMassesOfTypes();
    return std::move(packing_);
  }

 private:
  // A section's name starts with a capital, and its rows with a number.
  bool nextRow() { return cursor_.next() && isNumber(cursor_.word(0)); }

  void readHeader() {
    PackingBox box;
    std::optional<std::int64_t> atoms;
    while (nextRow()) {
      if (cursor_.word(1) == "atoms") atoms = cursor_.whole(0, "the number of atoms");
      for (const auto& [key, axis] :
           {std::pair{"xlo", &Vec3d::x}, {"ylo", &Vec3d::y}, {"zlo", &Vec3d::z}}) {
        if (cursor_.word(2) != key) continue;
        box.low.*axis = cursor_.finite(0, "the low bound");
        box.size.*axis = cursor_.finite(1, "the high bound") - box.low.*axis;
      }
      if (cursor_.word(3) == "xy")
        box.tilt = {cursor_.finite(0, "xy"), cursor_.finite(1, "xz"), cursor_.finite(2, "yz")};
    }
    if (!atoms) throw InputError("it has no line such as '100 atoms' under its title");
    requireRoomForBodies(atoms_ = *atoms);
    packing_.box = box;
  }

  // With no name for the style, the first row's width tells it. Spheres have no section Masses.
  [[nodiscard]] std::string_view columnsOfStyle(std::string_view comment) const {
    if (!columns_.empty()) return columns_;
    WordCursor named(comment);
    named.next();
    const auto* style = std::ranges::find(atomStyles, named.word(0), &AtomStyle::name);
    if (style != atomStyles.end()) return style->columns;
    const std::size_t width = cursor_.words().size();
    const auto hasWidth = [&](std::size_t own) {
      return width == own || width == own + imageFlags;
    };
    // Styles that may have the same widths.
    constexpr auto others = std::to_array<std::string_view>(
        {"hybrid", "ellipsoid", "body", "peri", "line", "tri", "dipole", "superquadric", "sph"});
    if (std::ranges::count(others, named.word(0)) == 0) {
      if (hasWidth(7) && masses_.empty()) return sphereStyleColumns;
      if (hasWidth(5)) return atomicStyleColumns;
    }
    cursor_.fail(
        fmt::format(R"(its atom style, of {} columns, is not known; name them with a key such as )"
                    R"(columns = "id,type,x,y,z,diameter,density")",
                    width));
  }

  void readAtoms() {
    if (packing_.world.count() > 0) cursor_.fail("it has a second section Atoms");
    const std::string_view comment = cursor_.comment();
    if (nextRow()) {
      const std::vector<Column> columns = SphereRows::columnsNamed(columnsOfStyle(comment));
      SphereRows rows(columns, packing_);
      const std::size_t width = cursor_.words().size() == columns.size() + imageFlags
                                    ? columns.size() + imageFlags
                                    : columns.size();
      do {
        if (cursor_.words().size() != width) {
          cursor_.fail(fmt::format("it has {} columns, where an atom has {}",
                                   cursor_.words().size(), width));
        }
        for (std::size_t at = columns.size(); at < width; ++at) {
          if (!parseTableInteger(cursor_.word(at)))
            cursor_.fail("it does not end in image flags; name its columns with the key columns");
        }
        try {
          rows.add(cursor_.words());
        } catch (const InputError& error) {
          cursor_.fail(error.what());
        }
      } while (nextRow());
    }
    requireRowForEachAtom(packing_.world.count(), "Atoms");
    sortSolidsById(packing_.world);
  }

  void readVelocities() {
    World& world = packing_.world;
    if (world.count() == 0) cursor_.fail("the section Velocities must come after Atoms");
    std::int64_t rows = 0;
    std::size_t width = 0;
    for (; nextRow(); ++rows) {
      const std::int64_t id = cursor_.whole(0, "the id");
      const auto body = std::ranges::lower_bound(world.bodies, id, {}, &Body::id);
      if (body == world.bodies.end() || body->id != id)
        cursor_.fail(fmt::format("no atom has the id {}", id));
      const auto vector = [&](std::size_t at, std::string_view what) {
        return Vec3d{cursor_.finite(at, what), cursor_.finite(at + 1, what),
                     cursor_.finite(at + 2, what)};
      };
      body->velocity = vector(1, "the velocity");
      width = std::max(width, cursor_.words().size());
      if (width > 4)
        world.rigidBodies[body - world.bodies.begin()].angularVelocity = vector(4, "the spin");
    }
    requireRowForEachAtom(rows, "Velocities");
  }

  void requireRowForEachAtom(std::int64_t rows, std::string_view section) const {
    if (rows == atoms_) return;
    cursor_.fail(fmt::format("it announces {} atoms, but its section {} ends after {}", atoms_,
                             section, rows));
  }

  void takeMassesOfTypes() {
    World& world = packing_.world;
    for (int i = 0; i < world.count(); ++i) {
      const int type = world.rigidBodies[i].material;
      world.bodies[i].mass = masses_[type];
      if (masses_[type] <= 0) throw InputError(fmt::format("type {} has no mass above 0", type));
    }
    packing_.hasMasses = true;
  }

  WordCursor cursor_;
  std::string_view columns_;
  std::int64_t atoms_ = 0;
  std::map<std::int64_t, double> masses_;
  Packing packing_{.format = "lammps-data"};
};

}  // namespace

bool startsAsLammps(std::string_view text) {
  constexpr std::size_t longestHeader = 1 << 16;
  for (WordCursor cursor(text.substr(0, longestHeader)); cursor.next();) {
    if (cursor.word(2) == "xlo" && cursor.word(3) == "xhi") return true;
    if (cursor.word(3) == "avec" && isNumber(cursor.word(0))) return true;
  }
  return startsAsLammpsDump(text);
}

Packing readLammpsData(std::string_view text, std::string_view columns) {
  return LammpsDataReader(text, columns).read();
}

UnitSystem lammpsUnitsNamed(std::string_view name) {
  if (name == "si" || name == "cgs") return parseUnitSystem(name);
  if (name == "micro") return {1e-4, 1e-12, 100};
  if (name == "nano") return {1e-7, 1e-18, 100};
  return {};
}

}  // namespace lockstep
