#include "tests/fuzz/hdf5_entry.hpp"

#include <algorithm>

namespace lockstep::fuzz {
namespace {

template <class Info>
herr_t collectName(hid_t /*owner*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

std::vector<hsize_t> shapeOf(const Hdf5Handle& space) {
  std::vector<hsize_t> shape(H5Sget_simple_extent_ndims(*space));
  H5Sget_simple_extent_dims(*space, shape.data(), nullptr);
  return shape;
}

Hdf5Entry datasetEntry(const Hdf5Reader& reader, const Hdf5Handle& dataset,
                       const std::string& path) {
  const std::size_t slash = path.rfind('/');
  Hdf5Entry entry{.group = path.substr(0, slash),
                  .name = path.substr(slash + 1),
                  .shape = shapeOf(Hdf5Handle(H5Dget_space(*dataset)))};
  if (H5Tget_class(*Hdf5Handle(H5Dget_type(*dataset))) == H5T_STRING) {
    entry.type = H5T_C_S1;
    entry.texts = reader.texts(path);
  } else {
    entry.numbers = reader.numbers(path);
  }
  return entry;
}

// Gives the bytes, and the type that they have.
Hdf5Handle pack(const Hdf5Entry& entry, std::size_t count, std::string& bytes) {
  if (entry.type != H5T_C_S1) {
    for (std::size_t k = 0; k < count; ++k) {
      const double value = entry.numbers.empty() ? 0 : entry.numbers[k % entry.numbers.size()];
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    return Hdf5Handle(H5Tcopy(H5T_NATIVE_DOUBLE));
  }
  std::size_t width = 1;
  for (const std::string& text : entry.texts) width = std::max(width, text.size() + 1);
  for (std::size_t k = 0; k < count; ++k) {
    if (!entry.texts.empty()) bytes += entry.texts[k % entry.texts.size()];
    bytes.resize((k + 1) * width);
  }
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, width);
  return Hdf5Handle(type);
}

void storeValues(const Hdf5Handle& group, Hdf5Entry& entry) {
  const char* const name = entry.name.c_str();
  const int rank = static_cast<int>(entry.shape.size());
  const Hdf5Handle space(H5Screate_simple(rank, entry.shape.data(), nullptr));
  std::string bytes;
  const Hdf5Handle given = pack(entry, H5Sget_simple_extent_npoints(*space), bytes);
  const hid_t stored = entry.type == H5T_C_S1 ? *given : entry.type;
  if (entry.isAttribute) {
    const Hdf5Handle attribute(H5Acreate2(*group, name, stored, *space, H5P_DEFAULT, H5P_DEFAULT));
    H5Awrite(*attribute, *given, bytes.data());
    return;
  }
  const bool announced = entry.form == Hdf5Entry::Form::announced && rank > 0;
  const std::vector<hsize_t> limits(rank, H5S_UNLIMITED);
  const Hdf5Handle growable(H5Screate_simple(rank, entry.shape.data(), limits.data()));
  const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  if (announced) H5Pset_chunk(*creation, rank, entry.shape.data());
  const Hdf5Handle dataset(H5Dcreate2(*group, name, stored, announced ? *growable : *space,
                                      H5P_DEFAULT, *creation, H5P_DEFAULT));
  H5Dwrite(*dataset, *given, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data());
  if (!announced) return;
  entry.shape.front() = 100'000'000;
  H5Dset_extent(*dataset, entry.shape.data());
}

}  // namespace

std::vector<Hdf5Entry> entriesOf(const std::filesystem::path& path) {
  const Hdf5Reader reader(path);
  const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // In memory, so that it is not the file that the reader has open.
  H5Pset_fapl_core(*access, 1 << 20, /*backing_store=*/false);
  const Hdf5Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, *access));
  std::vector<std::string> links;
  H5Lvisit(*file, H5_INDEX_NAME, H5_ITER_INC, collectName, &links);
  std::vector<Hdf5Entry> entries;
  for (const std::string& link : links) {
    const std::string owner = "/" + link;
    const Hdf5Handle object(H5Oopen(*file, owner.c_str(), H5P_DEFAULT));
    if (H5Iget_type(*object) == H5I_DATASET) entries.push_back(datasetEntry(reader, object, owner));
    std::vector<std::string> names;
    H5Aiterate2(*object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collectName, &names);
    for (const std::string& name : names) {
      const std::vector<double> numbers = reader.attribute(owner, name);
      entries.push_back({.group = owner,
                         .name = name,
                         .isAttribute = true,
                         .shape = {numbers.size()},
                         .numbers = numbers});
    }
  }
  return entries;
}

void store(const Hdf5Handle& file, Hdf5Entry entry) {
  using enum Hdf5Entry::Form;
  const Hdf5Handle group(H5Gopen2(*file, entry.group.c_str(), H5P_DEFAULT));
  const char* const name = entry.name.c_str();
  entry.isAttribute ? H5Adelete(*group, name) : H5Ldelete(*group, name, H5P_DEFAULT);
  if (entry.form == whole || entry.form == announced) storeValues(group, entry);
  if (entry.form == groupMissing) H5Ldelete(*file, entry.group.c_str(), H5P_DEFAULT);
  if (entry.form == emptyGroup)
    H5Gclose(H5Gcreate2(*group, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  if (entry.form == brokenLink) H5Lcreate_soft("/nowhere", *group, name, H5P_DEFAULT, H5P_DEFAULT);
}

}  // namespace lockstep::fuzz
