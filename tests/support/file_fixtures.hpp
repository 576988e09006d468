// For tests that write files as other programs do, or damage them.
#pragma once

#include <hdf5.h>

#include <algorithm>
#include <array>
#include <bit>

#include "engine/io/hdf5/hdf5.hpp"
#include "sim/core/errors.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {

struct ByteWriter {
  bool bigEndian = false;
  std::string bytes{};

  template <class... Numbers>
  void put(Numbers... numbers) {
    const auto one = [&](auto value) {
      auto raw = std::bit_cast<std::array<char, sizeof(value)>>(value);
      if (bigEndian != (std::endian::native == std::endian::big))
        std::reverse(raw.begin(), raw.end());
      bytes.append(raw.data(), raw.size());
    };
    (one(numbers), ...);
  }
  void putReal(double value, bool wide) { wide ? put(value) : put(static_cast<float>(value)); }
};

// Opens an HDF5 file, or makes it, and changes it with nothing but the library.
class Hdf5Editor {
 public:
  explicit Hdf5Editor(const std::string& path)
      : file_(std::filesystem::exists(path)
                  ? H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)
                  : H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)),
        linking_(H5Pcreate(H5P_LINK_CREATE)) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    H5Pset_create_intermediate_group(*linking_, 1);
  }

  void remove(const std::string& name) { H5Ldelete(*file_, name.c_str(), H5P_DEFAULT); }

  // Compressed. With no values, it only announces its rows.
  void set(const std::string& name, const std::vector<double>& values, hsize_t width = 1,
           hid_t type = H5T_IEEE_F64LE, hsize_t announced = 0) {
    remove(name);
    const std::array<hsize_t, 2> shape{std::max<hsize_t>(values.size() / width, announced), width};
    const int rank = width == 1 ? 1 : 2;
    const Hdf5Handle space(H5Screate_simple(rank, shape.data(), nullptr));
    const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_chunk(*creation, rank, std::array<hsize_t, 2>{1, 1}.data());
    H5Pset_deflate(*creation, 1);
    const Hdf5Handle dataset(
        H5Dcreate2(*file_, name.c_str(), type, *space, *linking_, *creation, H5P_DEFAULT));
    ASSERT_TRUE(dataset) << name;
    if (!values.empty())
      H5Dwrite(*dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
  }

  void setAttribute(const std::string& group, const std::string& name,
                    const std::vector<double>& values) {
    const Hdf5Handle made(H5Gcreate2(*file_, group.c_str(), *linking_, H5P_DEFAULT, H5P_DEFAULT));
    const Hdf5Handle owner(H5Gopen2(*file_, group.c_str(), H5P_DEFAULT));
    H5Adelete(*owner, name.c_str());
    const hsize_t length = values.size();
    const Hdf5Handle space(H5Screate_simple(1, &length, nullptr));
    const Hdf5Handle attribute(
        H5Acreate2(*owner, name.c_str(), H5T_IEEE_F64LE, *space, H5P_DEFAULT, H5P_DEFAULT));
    ASSERT_GE(H5Awrite(*attribute, H5T_NATIVE_DOUBLE, values.data()), 0) << name;
  }

  // Of variable length, as h5py writes one.
  void setTextAttribute(const std::string& owner, const std::string& name, const char* text) {
    const Hdf5Handle type(H5Tcopy(H5T_C_S1));
    H5Tset_size(*type, H5T_VARIABLE);
    const Hdf5Handle attribute(H5Acreate_by_name(*file_, owner.c_str(), name.c_str(), *type,
                                                 *Hdf5Handle(H5Screate(H5S_SCALAR)), H5P_DEFAULT,
                                                 H5P_DEFAULT, H5P_DEFAULT));
    ASSERT_GE(H5Awrite(*attribute, *type, static_cast<const void*>(&text)), 0) << name;
  }

  [[nodiscard]] bool datasetIs(const std::string& name, hid_t type) const {
    const Hdf5Handle dataset(H5Dopen2(*file_, name.c_str(), H5P_DEFAULT));
    return H5Tequal(*Hdf5Handle(H5Dget_type(*dataset)), type) > 0;
  }
  [[nodiscard]] bool attributeIs(const std::string& name, hid_t type, int rank) const {
    const Hdf5Handle attribute(
        H5Aopen_by_name(*file_, "/Header", name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
    return H5Tequal(*Hdf5Handle(H5Aget_type(*attribute)), type) > 0 &&
           H5Sget_simple_extent_ndims(*Hdf5Handle(H5Aget_space(*attribute))) == rank;
  }

 private:
  Hdf5Handle file_;
  Hdf5Handle linking_;
};

// As "name=value name=value".
inline std::string optionsOf(const InputFile& file) {
  std::string text;
  for (const auto& [name, value] : file.options.texts())
    text.append(text.empty() ? "" : " ").append(name).append("=").append(value);
  return text;
}

inline std::string refusalOf(const std::filesystem::path& path) {
  try {
    readInputFile(path);
  } catch (const InputError& error) {
    return error.what();
  }
  return "it was read";
}

}  // namespace lockstep::test
