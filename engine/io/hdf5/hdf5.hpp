// Datasets and attributes of HDF5 files, by names such as "/group/dataset". HDF5 itself prints
// nothing. Threads may each use a reader or a writer of their own at the same time.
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

// Owns an identifier of any kind. One from a call that failed tests false.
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

// By its signature, so also true of a file that is cut short.
bool looksLikeHdf5(const std::filesystem::path& path);
// For content that was unpacked or piped.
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
  // The number of elements, whatever the shape. Reads none of them.
  [[nodiscard]] std::size_t length(const std::string& name) const;
  // From integers or floats of any width and byte order.
  [[nodiscard]] std::vector<double> numbers(const std::string& name) const;
  // The bytes of a single string, or none if there is no such string.
  [[nodiscard]] std::string text(const std::string& name) const;
  // A list of strings of fixed length.
  [[nodiscard]] std::vector<std::string> texts(const std::string& name) const;

  // Empty if the group has no such attribute, or if it does not hold numbers.
  [[nodiscard]] std::vector<double> attribute(const std::string& group,
                                              const std::string& name) const;
  // Its first number.
  [[nodiscard]] std::optional<double> number(const std::string& group,
                                             const std::string& name) const;
  // Empty unless the attribute is a single string.
  [[nodiscard]] std::string textAttribute(const std::string& owner, const std::string& name) const;

  // Throws unless the dataset holds numbers in this shape, or in one flat list. Reads none of them.
  void requireShape(const Hdf5Rows& rows) const;
  // The same, and the file must really hold them, where a dataset may also just announce a size.
  void requireStored(const Hdf5Rows& rows) const;
  // In order, some whole rows at a time.
  void readRows(const Hdf5Rows& rows,
                const std::function<void(std::span<const double>)>& take) const;
  // Keeps all 64 bits, of signed and of unsigned integers.
  void readIntegers(const Hdf5Rows& rows,
                    const std::function<void(std::span<const std::uint64_t>)>& take) const;

 private:
  [[nodiscard]] Hdf5Handle open(const std::string& name) const;

  Hdf5Handle file_;
};

// HDF5 does not recover from a full disk: it cannot close the file, and may crash when the program
// ends. So the file is built in memory, all but its large datasets, and those are written only once
// the disk has granted room for them. Groups are created as names need them.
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

  // `save` calls `fill` for the values in order, some whole rows at a time.
  void addRows(const Hdf5Rows& rows, Hdf5Number stored,
               std::function<void(std::span<double>)> fill);
  void addIntegers(const Hdf5Rows& rows, Hdf5Number stored,
                   std::function<void(std::span<std::uint64_t>)> fill);

  // Once. A failure leaves any earlier file whole.
  void save(const std::filesystem::path& path) const;
  // In place of saving.
  [[nodiscard]] std::string wholeImage() const;

 private:
  Hdf5Handle createDataset(const std::string& name, hid_t type, const Hdf5Handle& space);
  void addDataset(const std::string& name, hid_t type, const Hdf5Handle& space, const void* data);
  void attach(const std::string& group, const std::string& name, Hdf5Number stored,
              const Hdf5Handle& space, const double* values);
  template <class Value>
  void defer(const Hdf5Rows& rows, Hdf5Number stored, Hdf5Number given,
             std::function<void(std::span<Value>)> fill);
  [[nodiscard]] std::string image() const;

  Hdf5Handle file_;
  std::vector<std::function<void(const Hdf5Handle& file)>> deferred_;
  std::size_t deferredBytes_ = 0;
};

}  // namespace lockstep
