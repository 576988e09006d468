// A file is a sequence of items. Each has a magic number, a type and a tag, and then its dimensions
// if it is an array, and its data. Items of the types ( and ) open and close a set.
#include "engine/io/nemo/nemo.hpp"

#include <fmt/core.h>

#include "engine/io/body_checks.hpp"
#include "engine/io/file/byte_cursor.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

constexpr std::uint16_t nemoScalar = 0x0992;
constexpr std::uint16_t nemoArray = 0x0b92;
constexpr std::string_view nemoTypes = "acbshifld()";
constexpr std::array<std::size_t, nemoTypes.size()> nemoSizes{1, 1, 1, 2, 2, 4, 4, 8, 8, 0, 0};

bool isNemoMagic(std::string_view bytes, bool swapped) {
  const auto magic = ByteCursor(bytes, swapped).read<std::uint16_t>();
  return magic == nemoScalar || magic == nemoArray;
}

struct NemoItem {
  char type = 0;
  std::string_view tag;
  std::vector<std::int32_t> shape;
  std::string_view data;
};

class NemoItems {
 public:
  explicit NemoItems(std::string_view bytes) : rest_(bytes), swapped_(!isNemoMagic(bytes, false)) {}

  [[nodiscard]] bool atEnd() const { return rest_.empty(); }
  [[nodiscard]] ByteCursor valuesOf(const NemoItem& item) const { return {item.data, swapped_}; }

  NemoItem next() {
    const std::string_view magic = take(2);
    const std::string_view type = word();
    if (!isNemoMagic(magic, swapped_) || type.size() != 1 ||
        nemoTypes.find(type) == std::string_view::npos)
      throw InputError("it is damaged: an item does not start as NEMO's do");
    NemoItem item{type[0], type == ")" ? "" : word()};
    double bytes = static_cast<double>(nemoSizes.at(nemoTypes.find(type)));
    while (ByteCursor(magic, swapped_).read<std::uint16_t>() == nemoArray) {
      const auto length = ByteCursor(take(4), swapped_).read<std::int32_t>();
      if (length == 0) break;
      item.shape.push_back(length);
      bytes *= length > 0 ? length : HUGE_VAL;
    }
    item.data = take(bytes <= static_cast<double>(rest_.size()) ? static_cast<std::size_t>(bytes)
                                                                : SIZE_MAX);
    return item;
  }

 private:
  std::string_view take(std::size_t bytes) {
    if (bytes > rest_.size()) throw InputError("it is cut short, within an item");
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(bytes);
    return taken;
  }

  std::string_view word() {
    const std::string_view text = take(rest_.find('\0'));
    take(1);
    return text;
  }

  std::string_view rest_;
  bool swapped_;
};

// The items of a SnapShot's sets Parameters and Particles, by their tags.
using NemoSnapshot = std::map<std::string_view, NemoItem>;

class NemoBodies {
 public:
  NemoBodies(const NemoItems& items, const NemoSnapshot& snapshot)
      : items_(items), snapshot_(snapshot) {}

  InputFile read() {
    const bool together = snapshot_.contains("PhaseSpace");
    const std::vector<std::int32_t>& shape =
        snapshot_.at(together ? "PhaseSpace" : "Position").shape;
    const std::int32_t count = shape.empty() ? 0 : shape.front();
    requireRoomForBodies(count);
    requireCartesian();
    InputFile file{.format = "nemo"};
    std::vector<Body>& bodies = file.world.bodies;
    Reals places = together ? reals("PhaseSpace", {count, 2, 3}) : reals("Position", {count, 3});
    for (int i = 0; i < count; ++i)
      file.world.add(
          {.position = places.vector(), .velocity = together ? places.vector() : Vec3d{}});
    if (!together && snapshot_.contains("Velocity")) {
      Reals velocities = reals("Velocity", {count, 3});
      for (Body& body : bodies) body.velocity = velocities.vector();
    } else if (!together) {
      file.unmodelled.incomplete = "it lacks the velocities";
    }
    if (!snapshot_.contains("Mass")) throw InputError("it has no masses");
    Reals masses = reals("Mass", {count});
    for (Body& body : bodies) body.mass = masses.number();
    if (const auto keys = snapshot_.find("Key"); keys != snapshot_.end() &&
                                                 keys->second.type == 'i' &&
                                                 keys->second.shape == std::vector{count}) {
      ByteCursor values = items_.valuesOf(keys->second);
      for (Body& body : bodies) body.id = values.read<std::int32_t>();
    }
    if (snapshot_.contains("Time")) file.world.time = reals("Time", {}).number();
    if (!std::isfinite(file.world.time)) throw InputError("its time is not finite");
    if (snapshot_.contains("Eps"))
      file.warnings.emplace_back(
          "its softening lengths are not used, since it does not say their law");
    requireSoundBodies(file.world);
    return file;
  }

 private:
  struct Reals {
    ByteCursor cursor;
    std::size_t size;

    double number() { return cursor.real(size); }
    Vec3d vector() { return cursor.vector(size); }
  };

  [[nodiscard]] Reals reals(std::string_view tag, const std::vector<std::int32_t>& shape) const {
    const NemoItem& item = snapshot_.at(tag);
    if ((item.type != 'f' && item.type != 'd') || item.shape != shape) {
      throw InputError(fmt::format(
          "its {} does not hold floats or doubles for each body, in three dimensions", tag));
    }
    return {items_.valuesOf(item), item.type == 'f' ? sizeof(float) : sizeof(double)};
  }

  // The code's third byte is 1 for that.
  void requireCartesian() const {
    const auto code = snapshot_.find("CoordSystem");
    if (code != snapshot_.end() && items_.valuesOf(code->second).read<std::int32_t>() >> 16 != 1)
      throw InputError("its coordinates are not Cartesian");
  }

  const NemoItems& items_;
  const NemoSnapshot& snapshot_;
};

}  // namespace

bool startsAsNemo(std::string_view start) {
  return start.size() > 4 && (isNemoMagic(start, false) || isNemoMagic(start, true)) &&
         nemoTypes.find(start[2]) != std::string_view::npos && start[3] == '\0';
}

InputFile readNemo(std::string_view bytes) {
  NemoItems items(bytes);
  std::vector<std::string_view> sets;
  NemoSnapshot current;
  NemoSnapshot last;
  int snapshots = 0;
  while (!items.atEnd()) {
    NemoItem item = items.next();
    if (item.type == '(') {
      sets.push_back(item.tag);
    } else if (item.type != ')') {
      if (sets.size() == 2 && sets[0] == "SnapShot" &&
          (sets[1] == "Parameters" || sets[1] == "Particles"))
        current[item.tag] = item;
    } else if (sets.empty()) {
      throw InputError("it is damaged: a set ends that never began");
    } else if (sets.pop_back(); sets.empty()) {
      // Some snapshots have only diagnostics, and often only the first has the masses.
      if (current.contains("PhaseSpace") || current.contains("Position")) {
        for (const char* tag : {"Mass", "Key"}) current.insert(last.extract(tag));
        last = std::move(current);
        ++snapshots;
      }
      current = {};
    }
  }
  if (!sets.empty()) throw InputError("it is cut short, within a snapshot");
  if (snapshots == 0) throw InputError("it is a NEMO file, but has no snapshot with positions");
  InputFile file = NemoBodies(items, last).read();
  if (snapshots > 1) {
    file.warnings.push_back(fmt::format(
        "it has {} snapshots, and the last is read; NEMO's snaptrim picks another", snapshots));
  }
  return file;
}

}  // namespace lockstep
