// Reads and writes HDF5 datasets and attributes, by paths such as "/group/dataset". HDF5's own
// error printing is turned off. Several threads may each use their own reader or writer at the same
// time.
#pragma once

#include <hdf5.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lockstep {

// Owns an HDF5 identifier of any kind. It converts to false if the call that made it failed.
class Hdf5Handle {
 public:
  explicit Hdf5Handle(hid_t id) : id_(id) {}
  Hdf5Handle(const Hdf5Handle&) = delete;
  Hdf5Handle& operator=(const Hdf5Handle&) = delete;
  ~Hdf5Handle();

  explicit operator bool() const { return id_ >= 0; }
  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

enum class Hdf5Number : std::uint8_t {
  int8,
  uint8,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64
};

// A dataset as a table of numbers. With a width of 1 it is a plain list.
struct Hdf5Rows {
  std::string name;
  std::size_t count;
  std::size_t width = 1;
};

// Checks only the signature, so it is also true for a truncated file.
bool looksLikeHdf5(const std::filesystem::path& path);
// The same check for contents in memory, such as decompressed or piped input.
inline bool startsAsHdf5(std::string_view bytes) { return bytes.starts_with("\x89HDF\r\n"); }

// Throws InputError with the cause and the dataset. The caller adds the file's name.
class Hdf5Reader {
 public:
  explicit Hdf5Reader(const std::filesystem::path& path);

  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] bool isGroup(const std::string& name) const;
  // The names within a group, in alphabetical order.
  [[nodiscard]] std::vector<std::string> members(const std::string& group) const;
  // Empty unless the name is that of a dataset of numbers.
  [[nodiscard]] std::vector<hsize_t> shape(const std::string& name) const;
  // The number of elements, whatever the shape. Does not read them.
  [[nodiscard]] std::size_t length(const std::string& name) const;
  // Converts integers or floats of any width and byte order.
  [[nodiscard]] std::vector<double> numbers(const std::string& name) const;
  // The contents of a dataset that holds one string. Empty if there is no such dataset.
  [[nodiscard]] std::string text(const std::string& name) const;
  // A list of strings of fixed length.
  [[nodiscard]] std::vector<std::string> texts(const std::string& name) const;

  // Empty if the group has no such attribute, or if it does not hold numbers.
  [[nodiscard]] std::vector<double> attribute(const std::string& group,
                                              const std::string& name) const;
  // The attribute's first number.
  [[nodiscard]] std::optional<double> number(const std::string& group,
                                             const std::string& name) const;
  // Empty unless the attribute is a single string.
  [[nodiscard]] std::string textAttribute(const std::string& owner, const std::string& name) const;

  // Throws unless the dataset holds numbers in this shape, or as one flat list. Does not read them.
  void requireShape(const Hdf5Rows& rows) const;
  // Like requireShape, and also checks that the data was written. A dataset can declare a size
  // without storing anything.
  void requireStored(const Hdf5Rows& rows) const;
  // Passes the rows to `take` in order, a block of whole rows at a time.
  void readRows(const Hdf5Rows& rows,
                const std::function<void(std::span<const double>)>& take) const;
  // Like readRows, but keeps all 64 bits of signed or unsigned integers.
  void readIntegers(const Hdf5Rows& rows,
                    const std::function<void(std::span<const std::uint64_t>)>& take) const;

 private:
  [[nodiscard]] Hdf5Handle open(const std::string& name) const;

  Hdf5Handle file_;
};

// HDF5 does not recover from a full disk: it cannot close the file, and may crash when the program
// ends. So the file is built in memory, except for its large datasets, which are written only after
// disk space has been reserved for them. Groups are created as needed.
class Hdf5Writer {
 public:
  Hdf5Writer();

  void add(const std::string& name, std::span<const int> values);
  void add(const std::string& name, std::span<const double> values);
  void add(const std::string& name, int value) { add(name, std::span(&value, 1)); }
  void addText(const std::string& name, const std::string& text);
  void addTexts(const std::string& name, std::span<const std::string> texts);

  void addAttribute(const std::string& group, const std::string& name,
                    std::span<const double> values, Hdf5Number stored);
  void addAttribute(const std::string& group, const std::string& name, double value,
                    Hdf5Number stored = Hdf5Number::float64);
  // As ASCII of a fixed length, with no terminator.
  void addTextAttribute(const std::string& group, const std::string& name, std::string_view text);

  // The data is deferred: `save` calls `fill` for one block of whole rows at a time, in order.
  void addRows(const Hdf5Rows& rows, Hdf5Number stored,
               std::function<void(std::span<double>)> fill);
  void addIntegers(const Hdf5Rows& rows, Hdf5Number stored,
                   std::function<void(std::span<std::uint64_t>)> fill);
  void addSignedIntegers(const Hdf5Rows& rows, Hdf5Number stored,
                         std::function<void(std::span<std::int64_t>)> fill);

  // Call only once. A failure leaves any existing file intact.
  void save(const std::filesystem::path& path) const;
  // Returns the file's bytes. Call it instead of save().
  [[nodiscard]] std::string wholeImage() const;

 private:
  Hdf5Handle createDataset(const std::string& name, hid_t type, const Hdf5Handle& space);
  void addDataset(const std::string& name, hid_t type, const Hdf5Handle& space, const void* data);
  void attach(const std::string& group, const std::string& name, hid_t stored,
              const Hdf5Handle& space, hid_t given, const void* values);
  template <class Value>
  void defer(const Hdf5Rows& rows, Hdf5Number stored, Hdf5Number given,
             std::function<void(std::span<Value>)> fill);
  [[nodiscard]] std::string image() const;

  Hdf5Handle file_;
  std::vector<std::function<void(const Hdf5Handle& file)>> deferred_;
  std::size_t deferredBytes_ = 0;
};

}  // namespace lockstep
