// What Gadget's binary and HDF5 formats share: bodies by type, perhaps spread over several files.
#pragma once

#include <functional>
#include <span>

#include "engine/io/input_file.hpp"

namespace lockstep {

inline constexpr std::size_t usualTypeCount = 6;
inline constexpr std::size_t mostTypes = 128;

// The galaxy component that a Gadget particle type conventionally stands for.
Component componentOfType(int type);

// The number of bodies of each type, up to the highest type in use and at least usualTypeCount.
std::vector<std::uint64_t> countByType(const World& world);

// Iterates over the bodies of one type, in order.
struct TypeCursor {
  int type;
  std::size_t at = 0;

  // Returns the index of the next body of this type, which must exist.
  std::size_t next(const World& world) {
    while (typeOf(world.bodies[at]) != type) ++at;
    return at++;
  }
};

// The header of one file. The vectors are indexed by type, and have the same length.
struct GadgetHeader {
  std::vector<std::uint64_t> counts;
  std::vector<std::uint64_t> totals;  // over all files; many programs leave them 0
  std::vector<double> masses;         // 0 where each body has its own
  int files = 1;
  double time = 0;
  double redshift = 0;
  double boxSize = 0;
  double omegaMatter = 0;
  double omegaLambda = 0;
  double hubbleParameter = 0;    // h
  std::optional<bool> comoving;  // set only if the file states it
  bool periodic = true;          // applies only if boxSize is above 0
  double hubbleConstant = 0;     // H0 in the physical units, or 0 if the file does not state it
  bool ofSwift = false;  // SWIFT's numbers have no factors of h, and its velocities are peculiar

  [[nodiscard]] bool isCosmological() const;
  [[nodiscard]] double scaleFactor() const { return 1 / (1 + redshift); }
  [[nodiscard]] double littleH() const { return hubbleParameter > 0 ? hubbleParameter : 1; }
  // Converts the stored numbers to physical lengths and masses, and peculiar velocities.
  [[nodiscard]] UnitConversion toPhysical() const;
  // The same conversion for a gas field whose file does not say how it scales.
  [[nodiscard]] double gasFactor(const GasField& field) const;
};

// The files of one snapshot. Errors are InputErrors, which name the file if there are several.
class GadgetSet {
 public:
  // Returns a file's header, after checking that the file holds the bodies that it counts.
  using Inspect = std::function<GadgetHeader(const std::filesystem::path&)>;
  // Reads one file into the bodies at the cursors. There is one cursor for each type.
  using Fill = std::function<void(const std::filesystem::path&, const GadgetHeader&,
                                  std::span<const TypeCursor>)>;

  // `path` may be any file of the set. Allocates no bodies.
  GadgetSet(const std::filesystem::path& path, const Inspect& inspect);

  [[nodiscard]] const GadgetHeader& header() const { return parts_.front().header; }
  [[nodiscard]] const std::vector<std::uint64_t>& counts() const { return counts_; }

  // An InputFile with the set's warnings, and bodies sorted by type that have only their type set.
  [[nodiscard]] InputFile blankFile(std::string format) const;
  // The world must have as many bodies of each type as counts() says.
  void readInto(World& world, const Fill& fill) const;

 private:
  struct Part {
    std::filesystem::path path;
    GadgetHeader header;
  };

  void addPart(const std::filesystem::path& path, GadgetHeader header);
  [[nodiscard]] std::string disagreementWithTotals() const;

  std::vector<Part> parts_;
  std::vector<std::uint64_t> counts_;
};

// Formats 1 and 2.
bool looksLikeGadgetBinary(std::string_view bytes);
InputFile readGadgetBinary(const std::filesystem::path& path, const ReadHints& hints);

// Also reads Lockstep's checkpoints.
InputFile readGadgetHdf5(const std::filesystem::path& path, const ReadHints& hints);

}  // namespace lockstep
