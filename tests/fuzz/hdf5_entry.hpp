// A dataset or an attribute, in a form that can be changed at will and written back.
#pragma once

#include "engine/io/hdf5/hdf5.hpp"

namespace lockstep::fuzz {

struct Hdf5Entry {
  enum class Form : std::uint8_t {
    whole,
    announced,  // its shape is far larger than what is stored
    missing,
    groupMissing,
    emptyGroup,
    brokenLink
  };

  std::string group;
  std::string name;
  bool isAttribute = false;
  Form form = Form::whole;
  hid_t type = H5T_IEEE_F64LE;  // H5T_C_S1 for the texts, and any other for the numbers
  std::vector<hsize_t> shape;   // the values are repeated or cut to fit it
  std::vector<double> numbers;
  std::vector<std::string> texts;
};

std::vector<Hdf5Entry> entriesOf(const std::filesystem::path& path);

// In place of what the file has under its name. What HDF5 cannot store is left out.
void store(const Hdf5Handle& file, Hdf5Entry entry);

}  // namespace lockstep::fuzz
