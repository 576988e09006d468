#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>

#include "engine/io/file/files.hpp"
#include "engine/io/file/input_bytes.hpp"
#include "engine/io/hdf5/hdf5_calls.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {
namespace {

bool isNumeric(const Hdf5Handle& type) {
  const H5T_class_t kind = H5Tget_class(*type);
  return kind == H5T_INTEGER || kind == H5T_FLOAT;
}

void requireNumbers(const Hdf5Handle& dataset, const std::string& name) {
  if (!isNumeric(Hdf5Handle(H5Dget_type(*dataset))))
    throw InputError(fmt::format("{} does not hold numbers", name));
}

void readOrThrown(herr_t status, const std::string& name) {
  if (status < 0) throw InputError(fmt::format("{} cannot be read: {}", name, lastHdf5Error()));
}

hid_t openHdf5File(const std::filesystem::path& path) {
  noteRead(path);
  if (access(path.c_str(), R_OK) != 0) throw InputError(std::generic_category().message(errno));
  if (std::filesystem::is_directory(path)) throw InputError("it is a folder, not a file");
  std::optional<InputBytes> image;
  if (!looksLikeHdf5(path)) {
    image.emplace(path, [](std::string_view start) {
      if (!startsAsHdf5(start)) throw InputError("it is not an HDF5 file");
    });
  }

  const auto turn = lockHdf5();
  const Hdf5Handle options(accessWithoutLocks());
  std::string name = path;
  if (image) {
    H5Pset_fapl_core(*options, /*increment=*/1, /*backing_store=*/false);
    H5Pset_file_image(*options, const_cast<char*>(image->view().data()), image->view().size());
    // HDF5 needs a name that matches no file on disk and no open file.
    static int images = 0;
    name = fmt::format("/dev/null/image{}", ++images);
  }
  const hid_t file = H5Fopen(name.c_str(), H5F_ACC_RDONLY, *options);
  if (file < 0) throw InputError("the HDF5 file cannot be opened: " + lastHdf5Error());
  return file;
}

std::vector<hsize_t> extentsOf(const Hdf5Handle& space) {
  std::vector<hsize_t> extents(std::max(H5Sget_simple_extent_ndims(*space), 0));
  H5Sget_simple_extent_dims(*space, extents.data(), nullptr);
  return extents;
}

// HDF5 reads unwritten data as zeros, so a tiny file could declare a huge dataset.
void requireWritten(const Hdf5Handle& dataset, const std::string& name) {
  const Hdf5Handle creation(H5Dget_create_plist(*dataset));
  const Hdf5Handle space(H5Dget_space(*dataset));
  const H5D_layout_t layout = H5Pget_layout(*creation);
  const std::vector<hsize_t> extents = extentsOf(space);
  if (layout == H5D_VIRTUAL || H5Sget_simple_extent_npoints(*space) == 0 || extents.empty()) return;
  if (H5Dget_storage_size(*dataset) == 0)
    throw InputError(fmt::format("{} announces {} rows, but holds none", name, extents[0]));
  if (layout != H5D_CHUNKED) return;

  std::vector<hsize_t> chunk(extents.size());
  readOrThrown(H5Pget_chunk(*creation, static_cast<int>(chunk.size()), chunk.data()), name);
  hsize_t needed = 1;
  for (std::size_t k = 0; k < extents.size(); ++k) needed *= (extents[k] - 1) / chunk[k] + 1;
  hsize_t written = 0;
  readOrThrown(H5Dget_num_chunks(*dataset, *space, &written), name);
  if (written < needed) {
    throw InputError(fmt::format("{} announces {} rows, but only {} of its {} chunks were written",
                                 name, extents[0], written, needed));
  }
}

// Copies and frees a variable-length string that HDF5 allocated. It is null if the read failed.
std::string takeAllocated(char* allocated) {
  if (allocated == nullptr) return {};
  std::string bytes = allocated;
  H5free_memory(allocated);
  return bytes;
}

// Call before allocating a whole dataset. A small one may be unwritten on purpose, to mean zeros.
void requireRoomToRead(const Hdf5Handle& dataset, const std::string& name, double bytes) {
  constexpr double smallBytes = 1 << 20;
  requireMemory(name, bytes, "the host", usableHostMemory());
  if (bytes > smallBytes) requireWritten(dataset, name);
}

template <class Value>
void readInBlocks(const Hdf5Handle& dataset, const Hdf5Rows& rows, Hdf5Number wanted,
                  const std::function<void(std::span<const Value>)>& take) {
  std::vector<Value> block;
  for (std::size_t first = 0; first < rows.count; first += rowsInBlock) {
    const std::size_t count = std::min(rowsInBlock, rows.count - first);
    block.resize(count * rows.width);
    {
      const auto turn = lockHdf5();
      const RowSelection selection(dataset, first, count, rows.width);
      readOrThrown(H5Dread(*dataset, nativeType(wanted), *selection.inMemory, *selection.inFile,
                           H5P_DEFAULT, block.data()),
                   rows.name);
    }
    take(block);
  }
}

}  // namespace

Hdf5Reader::Hdf5Reader(const std::filesystem::path& path) : file_(openHdf5File(path)) {}

bool Hdf5Reader::has(const std::string& name) const {
  if (name.empty()) return true;
  if (!has(name.substr(0, name.rfind('/')))) return false;
  const auto turn = lockHdf5();
  const htri_t found = H5Lexists(*file_, name.c_str(), H5P_DEFAULT);
  readOrThrown(found, name);
  return found > 0;
}

Hdf5Handle Hdf5Reader::open(const std::string& name) const {
  const auto turn = lockHdf5();
  if (!has(name)) throw InputError(fmt::format("{} is missing", name));
  // A compressed chunk that did not fit in the cache would be decompressed again for every block.
  constexpr std::size_t cacheBytes = 1 << 30;
  const Hdf5Handle options(H5Pcreate(H5P_DATASET_ACCESS));
  H5Pset_chunk_cache(*options, H5D_CHUNK_CACHE_NSLOTS_DEFAULT, cacheBytes, 1);
  const hid_t dataset = H5Dopen2(*file_, name.c_str(), *options);
  if (dataset < 0) throw InputError(fmt::format("{} cannot be opened: {}", name, lastHdf5Error()));
  return Hdf5Handle(dataset);
}

bool Hdf5Reader::isGroup(const std::string& name) const {
  const auto turn = lockHdf5();
  return has(name) && Hdf5Handle(H5Gopen2(*file_, name.c_str(), H5P_DEFAULT));
}

std::vector<std::string> Hdf5Reader::members(const std::string& group) const {
  const auto turn = lockHdf5();
  const auto take = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return herr_t{0};
  };
  std::vector<std::string> names;
  readOrThrown(H5Literate_by_name(*file_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, take,
                                  &names, H5P_DEFAULT),
               group);
  return names;
}

std::vector<hsize_t> Hdf5Reader::shape(const std::string& name) const {
  const auto turn = lockHdf5();
  const Hdf5Handle dataset(H5Dopen2(*file_, name.c_str(), H5P_DEFAULT));
  if (!dataset || !isNumeric(Hdf5Handle(H5Dget_type(*dataset)))) return {};
  return extentsOf(Hdf5Handle(H5Dget_space(*dataset)));
}

std::size_t Hdf5Reader::length(const std::string& name) const {
  const auto turn = lockHdf5();
  const Hdf5Handle space(H5Dget_space(*open(name)));
  const hssize_t count = H5Sget_simple_extent_npoints(*space);
  if (count < 0) throw InputError(fmt::format("{} has a damaged shape", name));
  return count;
}

std::vector<double> Hdf5Reader::numbers(const std::string& name) const {
  const auto turn = lockHdf5();
  const Hdf5Handle dataset = open(name);
  requireNumbers(dataset, name);
  const std::size_t count = length(name);
  requireRoomToRead(dataset, name, static_cast<double>(count) * sizeof(double));
  std::vector<double> values(count);
  readOrThrown(H5Dread(*dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()),
               name);
  return values;
}

std::string Hdf5Reader::text(const std::string& name) const {
  const auto turn = lockHdf5();
  const Hdf5Handle dataset(H5Dopen2(*file_, name.c_str(), H5P_DEFAULT));
  const Hdf5Handle type(H5Dget_type(*dataset));
  if (!type || H5Tget_class(*type) != H5T_STRING || length(name) != 1) return {};
  if (H5Tis_variable_str(*type) <= 0) return texts(name).front();

  char* allocated = nullptr;
  H5Dread(*dataset, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, static_cast<void*>(&allocated));
  return takeAllocated(allocated);
}

std::vector<std::string> Hdf5Reader::texts(const std::string& name) const {
  const auto turn = lockHdf5();
  const Hdf5Handle dataset = open(name);
  const Hdf5Handle type(H5Dget_type(*dataset));
  if (H5Tget_class(*type) != H5T_STRING || H5Tis_variable_str(*type) > 0)
    throw InputError(fmt::format("{} does not hold strings of fixed length", name));
  const std::size_t count = length(name);
  const std::size_t size = H5Tget_size(*type);
  requireRoomToRead(dataset, name,
                    static_cast<double>(count) * static_cast<double>(size + sizeof(std::string)));
  std::string padded(count * size, '\0');
  readOrThrown(H5Dread(*dataset, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, padded.data()), name);
  std::vector<std::string> texts(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view text = std::string_view(padded).substr(i * size, size);
    texts[i] = text.substr(0, text.find('\0'));
  }
  return texts;
}

std::vector<double> Hdf5Reader::attribute(const std::string& group, const std::string& name) const {
  const auto turn = lockHdf5();
  if (!has(group)) return {};
  const htri_t found = H5Aexists_by_name(*file_, group.c_str(), name.c_str(), H5P_DEFAULT);
  readOrThrown(found, group);
  if (found == 0) return {};
  const Hdf5Handle attribute(
      H5Aopen_by_name(*file_, group.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  if (!isNumeric(Hdf5Handle(H5Aget_type(*attribute)))) return {};
  const hssize_t count = H5Sget_simple_extent_npoints(*Hdf5Handle(H5Aget_space(*attribute)));
  if (count <= 0 || count > static_cast<hssize_t>(H5Aget_storage_size(*attribute))) return {};
  std::vector<double> values(count);
  readOrThrown(H5Aread(*attribute, H5T_NATIVE_DOUBLE, values.data()), group + "/" + name);
  return values;
}

std::optional<double> Hdf5Reader::number(const std::string& group, const std::string& name) const {
  const std::vector<double> values = attribute(group, name);
  return values.empty() ? std::nullopt : std::optional(values.front());
}

std::string Hdf5Reader::textAttribute(const std::string& owner, const std::string& name) const {
  const auto turn = lockHdf5();
  const Hdf5Handle attribute(
      H5Aopen_by_name(*file_, owner.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  const Hdf5Handle type(H5Aget_type(*attribute));
  if (!type || H5Tget_class(*type) != H5T_STRING ||
      H5Sget_simple_extent_npoints(*Hdf5Handle(H5Aget_space(*attribute))) != 1)
    return {};
  if (H5Tis_variable_str(*type) <= 0) {
    if (H5Tget_size(*type) > H5Aget_storage_size(*attribute)) return {};
    std::string padded(H5Tget_size(*type), '\0');
    readOrThrown(H5Aread(*attribute, *type, padded.data()), owner + "/" + name);
    return padded.substr(0, padded.find('\0'));
  }
  char* allocated = nullptr;
  H5Aread(*attribute, *type, static_cast<void*>(&allocated));
  return takeAllocated(allocated);
}

void Hdf5Reader::requireShape(const Hdf5Rows& rows) const {
  const auto turn = lockHdf5();
  const Hdf5Handle dataset = open(rows.name);
  requireNumbers(dataset, rows.name);
  using Extents = std::vector<hsize_t>;
  const Extents extents = extentsOf(Hdf5Handle(H5Dget_space(*dataset)));
  if (extents == Extents{rows.count, rows.width} || extents == Extents{rows.count * rows.width})
    return;
  throw InputError(fmt::format("{} has the shape ({}), where the file's counts call for ({}{})",
                               rows.name, fmt::join(extents, ", "), rows.count,
                               rows.width == 1 ? "" : fmt::format(", {}", rows.width)));
}

void Hdf5Reader::requireStored(const Hdf5Rows& rows) const {
  const auto turn = lockHdf5();
  requireShape(rows);
  requireWritten(open(rows.name), rows.name);
}

void Hdf5Reader::readRows(const Hdf5Rows& rows,
                          const std::function<void(std::span<const double>)>& take) const {
  requireShape(rows);
  readInBlocks(open(rows.name), rows, Hdf5Number::float64, take);
}

void Hdf5Reader::readIntegers(
    const Hdf5Rows& rows, const std::function<void(std::span<const std::uint64_t>)>& take) const {
  requireShape(rows);
  const Hdf5Handle dataset = open(rows.name);
  auto turn = lockHdf5();
  const bool isUnsigned = H5Tget_sign(*Hdf5Handle(H5Dget_type(*dataset))) == H5T_SGN_NONE;
  turn.unlock();
  readInBlocks(dataset, rows, isUnsigned ? Hdf5Number::uint64 : Hdf5Number::int64, take);
}

}  // namespace lockstep
