// What Gadget's binary and HDF5 formats share: bodies by type, perhaps spread over several files.
#pragma once

#include <functional>
#include <span>

#include "engine/io/input_file.hpp"

namespace lockstep {

inline constexpr std::size_t usualTypeCount = 6;
inline constexpr std::size_t mostTypes = 128;

// What bodies of a type are in a model of a galaxy.
Component componentOfType(int type);

// As long as the highest type needs, and at least usualTypeCount.
std::vector<std::uint64_t> countByType(const World& world);

// Goes through the bodies of one type, in their order.
struct TypeCursor {
  int type;
  std::size_t at = 0;

  // The next one's index. There must be one.
  std::size_t next(const World& world) {
    while (typeOf(world.bodies[at]) != type) ++at;
    return at++;
  }
};

// Of one file. The lists go by type, and are equally long.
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
  std::optional<bool> comoving;  // if the file says
  bool periodic = true;          // if it has a box
  double hubbleConstant = 0;     // today's, in the physical numbers' units, if the file says
  bool ofSwift = false;          // whose numbers have no h, and whose velocities are peculiar

  [[nodiscard]] bool isCosmological() const;
  [[nodiscard]] double scaleFactor() const { return 1 / (1 + redshift); }
  [[nodiscard]] double littleH() const { return hubbleParameter > 0 ? hubbleParameter : 1; }
  // From the stored numbers to physical lengths and masses, and peculiar velocities.
  [[nodiscard]] UnitConversion toPhysical() const;
  // Likewise, for a field whose file does not say how it scales.
  [[nodiscard]] double gasFactor(const GasField& field) const;
};

// The files of one snapshot. Errors are InputErrors, which name the file if there are several.
class GadgetSet {
 public:
  // Gives a file's header, once it has made sure that the file holds what the header counts.
  using Inspect = std::function<GadgetHeader(const std::filesystem::path&)>;
  // Reads a file into the bodies that the cursors, one for each type, come to next.
  using Fill = std::function<void(const std::filesystem::path&, const GadgetHeader&,
                                  std::span<const TypeCursor>)>;

  // From any one of the files. Allocates no bodies.
  GadgetSet(const std::filesystem::path& path, const Inspect& inspect);

  [[nodiscard]] const GadgetHeader& header() const { return parts_.front().header; }
  [[nodiscard]] const std::vector<std::uint64_t>& counts() const { return counts_; }

  // With bodies that have only their types, in order of those, and with the warnings.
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

// Also a checkpoint.
InputFile readGadgetHdf5(const std::filesystem::path& path, const ReadHints& hints);

}  // namespace lockstep
