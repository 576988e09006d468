#include "engine/io/hdf5/record_table.hpp"

#include <fmt/core.h>

#include <climits>

#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {

void RecordFields::addRows(Hdf5Writer& file, const void* rows, std::size_t count,
                           const std::shared_ptr<const void>& owner) const {
  file.addAttribute(group_, "rows", static_cast<double>(count), Hdf5Number::int64);
  if (count == 0) return;
  for (const Field& field : fields_) {
    const std::byte* const first = static_cast<const std::byte*>(rows) + field.offset;
    file.addRows(datasetOf(field, count), field.stored,
                 [field, owner, at = first, stride = rowBytes_](std::span<double> block) mutable {
                   for (std::size_t k = 0; k < block.size(); k += field.width, at += stride) {
                     for (std::size_t i = 0; i < field.width; ++i)
                       block[k + i] = field.get(at + i * sizeof(double));
                   }
                 });
  }
}

std::size_t RecordFields::countRows(const Hdf5Reader& file) const {
  const double stated = file.number(group_, "rows").value_or(-1);
  if (!(stated >= 0 && stated <= INT_MAX))
    throw InputError(fmt::format("{} is missing, or does not say how many rows it has", group_));
  const auto count = static_cast<std::size_t>(stated);
  if (count == 0) return 0;
  for (const Field& field : fields_)
    if (!isLeftOut(file, field)) file.requireStored(datasetOf(field, count));
  requireMemory(group_, static_cast<double>(count * rowBytes_), "the host", usableHostMemory());
  return count;
}

void RecordFields::readRows(const Hdf5Reader& file, void* rows, std::size_t count) const {
  if (count == 0) return;
  for (const Field& field : fields_) {
    if (isLeftOut(file, field)) continue;
    const Hdf5Rows dataset = datasetOf(field, count);
    const bool whole = field.stored != Hdf5Number::float64;
    std::size_t row = 0;
    file.readRows(dataset, [&](std::span<const double> block) {
      for (std::size_t k = 0; k < block.size(); k += field.width, ++row) {
        std::byte* const at = static_cast<std::byte*>(rows) + row * rowBytes_ + field.offset;
        for (std::size_t i = 0; i < field.width; ++i) {
          const double value = block[k + i];
          if (!(value >= field.range.lowest && value <= field.range.highest) ||
              (whole && value != std::floor(value))) {
            throw InputError(
                fmt::format("{}[{}] has {}, which is out of range", dataset.name, row, value));
          }
          field.set(at + i * sizeof(double), value);
        }
      }
    });
  }
}

}  // namespace lockstep
