// Arrays between NumPy and the library. The Python side has checked their shapes.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace lockstep::python {

namespace nb = nanobind;

template <class Number, ssize_t... sides>
using ArrayIn = nb::ndarray<const Number, nb::shape<sides...>, nb::c_contig, nb::device::cpu>;

using Numbers = ArrayIn<double, -1>;
using Vectors = ArrayIn<double, -1, 3>;
using Ids = ArrayIn<std::int64_t, -1>;

// Keeps the value for as long as Python keeps the capsule.
template <class Value>
nb::capsule capsuleOf(std::unique_ptr<Value> value) {
  nb::capsule capsule(value.get(), [](void* held) noexcept { delete static_cast<Value*>(held); });
  static_cast<void>(value.release());
  return capsule;
}

// An array that takes over the rows' memory. A row is one Number, or several with nothing between.
template <class Number = double, class Row>
nb::ndarray<nb::numpy, Number> toNumpy(std::vector<Row> rows) {
  constexpr bool flat = std::is_same_v<Number, Row>;
  constexpr std::size_t numberBytes = sizeof(Number);
  const std::array shape{rows.size(), sizeof(Row) / numberBytes};
  auto held = std::make_unique<std::vector<Row>>(std::move(rows));
  void* const data = held->data();
  return {data, flat ? 1U : 2U, shape.data(), capsuleOf(std::move(held))};
}

template <class Row>
nb::ndarray<nb::numpy, double> copyToNumpy(std::span<const Row> rows) {
  return toNumpy(std::vector(rows.begin(), rows.end()));
}

}  // namespace lockstep::python
