// Stores an array of structs as an HDF5 group, with one dataset for each field. A single list of
// fields drives writing, reading and validation.
#pragma once

#include <cfloat>
#include <cstring>
#include <memory>
#include <type_traits>

#include "engine/io/hdf5/hdf5.hpp"
#include "sim/device/vector.hpp"

namespace lockstep {

struct FieldRange {
  double lowest = -DBL_MAX;
  double highest = DBL_MAX;
};

// The offsets of a row's fields, and their allowed ranges. It is independent of the row's type, so
// that it is compiled only once.
class RecordFields {
 public:
  // `member` must be a member of the sample row, which gives its offset.
  template <class Scalar>
  void field(std::string name, const Scalar& member, FieldRange range = {}, std::size_t width = 1) {
    const auto get = [](const std::byte* at) {
      Scalar value;
      std::memcpy(&value, at, sizeof value);
      return static_cast<double>(value);
    };
    const auto set = [](std::byte* at, double number) {
      const auto value = static_cast<Scalar>(number);
      std::memcpy(at, &value, sizeof value);
    };
    const Hdf5Number stored = std::is_floating_point_v<Scalar> ? Hdf5Number::float64
                              : sizeof(Scalar) == 8            ? Hdf5Number::int64
                              : sizeof(Scalar) == 4            ? Hdf5Number::int32
                              : std::is_signed_v<Scalar>       ? Hdf5Number::int8
                                                               : Hdf5Number::uint8;
    fields_.push_back({std::move(name), reinterpret_cast<const std::byte*>(&member) - sample_,
                       width, stored, range, get, set});
  }
  void field(std::string name, const Vec3d& member, FieldRange range = {}) {
    field(std::move(name), member.x, range, 3);
  }
  void field(std::string name, const Vec4<double>& member) {
    field(std::move(name), member.x, {}, 4);
  }
  // A field that files of earlier versions lack. Rows read from those keep the member's default.
  template <class Member>
  void optionalField(std::string name, const Member& member, auto... range) {
    field(std::move(name), member, range...);
    fields_.back().optional = true;
  }

 protected:
  RecordFields(std::string group, const void* sample, std::size_t rowBytes)
      : group_(std::move(group)),
        sample_(static_cast<const std::byte*>(sample)),
        rowBytes_(rowBytes) {}

  // `owner`, if any, is kept alive until the file is saved.
  void addRows(Hdf5Writer& file, const void* rows, std::size_t count,
               const std::shared_ptr<const void>& owner) const;
  // Returns the number of rows, after checking that the file really stores them all.
  [[nodiscard]] std::size_t countRows(const Hdf5Reader& file) const;
  void readRows(const Hdf5Reader& file, void* rows, std::size_t count) const;

 private:
  struct Field {
    std::string name;
    std::ptrdiff_t offset;
    std::size_t width;  // above 1 only for doubles
    Hdf5Number stored;
    FieldRange range;
    double (*get)(const std::byte*);
    void (*set)(std::byte*, double);
    bool optional = false;
  };

  [[nodiscard]] Hdf5Rows datasetOf(const Field& field, std::size_t count) const {
    return {group_ + "/" + field.name, count, field.width};
  }
  [[nodiscard]] bool isLeftOut(const Hdf5Reader& file, const Field& field) const {
    return field.optional && !file.has(datasetOf(field, 0).name);
  }

  std::string group_;
  const std::byte* sample_;
  std::size_t rowBytes_;
  std::vector<Field> fields_;
};

template <class Row>
class RecordTable : public RecordFields {
 public:
  // describe(fields, row) names the fields of `row`.
  template <class Describe>
  RecordTable(std::string group, Describe describe, const Row& sample = {})
      : RecordFields(std::move(group), &sample, sizeof(Row)) {
    describe(static_cast<RecordFields&>(*this), sample);
  }

  // The rows must stay alive until the file is saved.
  void add(Hdf5Writer& file, std::span<const Row> rows) const {
    addRows(file, rows.data(), rows.size(), nullptr);
  }
  void addCopy(Hdf5Writer& file, std::vector<Row> rows) const {
    const auto kept = std::make_shared<const std::vector<Row>>(std::move(rows));
    addRows(file, kept->data(), kept->size(), kept);
  }

  // Throws InputError.
  [[nodiscard]] std::vector<Row> read(const Hdf5Reader& file) const {
    std::vector<Row> rows(countRows(file));
    readRows(file, rows.data(), rows.size());
    return rows;
  }
};

}  // namespace lockstep
