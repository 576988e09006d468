#include "engine/io/hdf5/hdf5.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <mutex>

#include "engine/io/file/files.hpp"
#include "engine/io/file/input_bytes.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {
namespace {

constexpr std::size_t rowsInBlock = 1 << 16;

// Not every build of HDF5 is thread-safe, so all calls hold this lock. It is held for at most one
// block of rows, so that a long save does not block other threads.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lockHdf5() {
  static std::recursive_mutex mutex;
  std::unique_lock turn(mutex);
  // HDF5's exit handler crashes on a file that could not be closed because of a disk error.
  H5dont_atexit();
  // Turn off error printing. The setting is per thread.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return turn;
}

// Why the last HDF5 call failed. The next call clears the error.
std::string lastHdf5Error() {
  const auto takeInnermost = [](unsigned depth, const H5E_error2_t* error, void* result) {
    std::string& cause = *static_cast<std::string*>(result);
    if (error->min_num == H5E_TRUNCATED) cause = "it is cut short";
    if (depth == 0 && cause.empty() && error->desc != nullptr) cause = error->desc;
    return herr_t{0};
  };
  std::string cause;
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, takeInnermost, &cause);
  return cause;
}

hid_t nativeType(Hdf5Number number) {
  return std::array{H5T_NATIVE_INT8,  H5T_NATIVE_UINT8,  H5T_NATIVE_INT32, H5T_NATIVE_UINT32,
                    H5T_NATIVE_INT64, H5T_NATIVE_UINT64, H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE}
      .at(static_cast<std::size_t>(number));
}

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

template <class Status>
Status builtOrThrown(Status status) {
  if (status < 0) throw std::runtime_error("cannot build an HDF5 file: " + lastHdf5Error());
  return status;
}

// Locking fails on some network disks, and on a file that a notebook has left open.
hid_t accessWithoutLocks() {
  const hid_t options = H5Pcreate(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && H5_VERS_MINOR == 10)
  H5Pset_file_locking(options, false, true);
#endif
  return options;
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

hid_t reopenHdf5File(const std::filesystem::path& path) {
  const auto turn = lockHdf5();
  const Hdf5Handle options(accessWithoutLocks());
  return builtOrThrown(H5Fopen(path.c_str(), H5F_ACC_RDWR, *options));
}

// Without time stamps, the same data give the same bytes.
Hdf5Handle timelessCreation(hid_t kind) {
  const hid_t options = H5Pcreate(kind);
  H5Pset_obj_track_times(options, false);
  return Hdf5Handle(options);
}

hid_t createHdf5InMemory(void* owner) {
  const auto turn = lockHdf5();
  const Hdf5Handle options(H5Pcreate(H5P_FILE_ACCESS));
  constexpr std::size_t growthBytes = 1 << 20;
  H5Pset_fapl_core(*options, growthBytes, /*backing_store=*/false);
  // Use a unique name that cannot exist: HDF5 would load a file of this name, and rejects a name
  // that is already open.
  const std::string name = fmt::format("/dev/null/{}", owner);
  // The HDF5 1.8 format has checksums, which let a reader detect damage instead of crashing.
  // Requesting it at creation would also checksum the superblock, which H5Fget_file_image corrupts.
  // So the root group gets that format by tracking creation order, and the rest by setting the
  // version afterwards.
  const Hdf5Handle creation = timelessCreation(H5P_FILE_CREATE);
  H5Pset_link_creation_order(*creation, H5P_CRT_ORDER_TRACKED);
  H5Pset_attr_creation_order(*creation, H5P_CRT_ORDER_TRACKED);
  const hid_t file = builtOrThrown(H5Fcreate(name.c_str(), H5F_ACC_TRUNC, *creation, *options));
  H5Fset_libver_bounds(file, H5F_LIBVER_V18, H5F_LIBVER_V18);
  return file;
}

void createGroups(const Hdf5Handle& file, const std::string& name) {
  if (name.empty() || H5Lexists(*file, name.c_str(), H5P_DEFAULT) > 0) return;
  createGroups(file, name.substr(0, name.rfind('/')));
  const Hdf5Handle creation = timelessCreation(H5P_GROUP_CREATE);
  const Hdf5Handle group(
      builtOrThrown(H5Gcreate2(*file, name.c_str(), H5P_DEFAULT, *creation, H5P_DEFAULT)));
}

Hdf5Handle listSpace(hsize_t length) { return Hdf5Handle(H5Screate_simple(1, &length, nullptr)); }

Hdf5Handle tableSpace(hsize_t rows, hsize_t width) {
  const std::array extents{rows, width};
  return Hdf5Handle(H5Screate_simple(width == 1 ? 1 : 2, extents.data(), nullptr));
}

Hdf5Handle textType(std::size_t longest) {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, longest + 1);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return Hdf5Handle(type);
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

// Selects some rows of a dataset. The memory space gets the same shape, because otherwise HDF5 maps
// the elements one by one, which is slow.
struct RowSelection {
  RowSelection(const Hdf5Handle& dataset, hsize_t first, hsize_t count, hsize_t width)
      : inFile(H5Dget_space(*dataset)), inMemory(H5Screate(H5S_SIMPLE)) {
    const int rank = H5Sget_simple_extent_ndims(*inFile);
    const hsize_t perRow = rank == 1 ? width : 1;
    const std::array<hsize_t, 2> start{first * perRow, 0};
    const std::array<hsize_t, 2> extents{count * perRow, width};
    H5Sselect_hyperslab(*inFile, H5S_SELECT_SET, start.data(), nullptr, extents.data(), nullptr);
    H5Sset_extent_simple(*inMemory, rank, extents.data(), nullptr);
  }

  Hdf5Handle inFile;
  Hdf5Handle inMemory;
};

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

Hdf5Handle::~Hdf5Handle() {
  const auto turn = lockHdf5();
  if (*this) H5Idec_ref(id_);
}

bool looksLikeHdf5(const std::filesystem::path& path) {
  const auto turn = lockHdf5();
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && H5Fis_hdf5(path.c_str()) > 0;
}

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

Hdf5Writer::Hdf5Writer() : file_(createHdf5InMemory(this)) {}

void Hdf5Writer::add(const std::string& name, std::span<const int> values) {
  const auto turn = lockHdf5();
  addDataset(name, H5T_NATIVE_INT, listSpace(values.size()), values.data());
}

void Hdf5Writer::add(const std::string& name, std::span<const double> values) {
  const auto turn = lockHdf5();
  addDataset(name, H5T_NATIVE_DOUBLE, listSpace(values.size()), values.data());
}

void Hdf5Writer::addText(const std::string& name, const std::string& text) {
  const auto turn = lockHdf5();
  addDataset(name, *textType(text.size()), Hdf5Handle(H5Screate(H5S_SCALAR)), text.c_str());
}

void Hdf5Writer::addTexts(const std::string& name, std::span<const std::string> texts) {
  std::size_t longest = 0;
  for (const std::string& text : texts) longest = std::max(longest, text.size());
  std::string padded;
  for (const std::string& text : texts) padded.append(text).append(longest + 1 - text.size(), '\0');
  const auto turn = lockHdf5();
  addDataset(name, *textType(longest), listSpace(texts.size()), padded.data());
}

void Hdf5Writer::addAttribute(const std::string& group, const std::string& name,
                              std::span<const double> values, Hdf5Number stored) {
  const auto turn = lockHdf5();
  attach(group, name, stored, listSpace(values.size()), values.data());
}

void Hdf5Writer::addAttribute(const std::string& group, const std::string& name, double value,
                              Hdf5Number stored) {
  const auto turn = lockHdf5();
  attach(group, name, stored, Hdf5Handle(H5Screate(H5S_SCALAR)), &value);
}

void Hdf5Writer::attach(const std::string& group, const std::string& name, Hdf5Number stored,
                        const Hdf5Handle& space, const double* values) {
  createGroups(file_, group);
  const Hdf5Handle owner(builtOrThrown(H5Gopen2(*file_, group.c_str(), H5P_DEFAULT)));
  const Hdf5Handle attribute(builtOrThrown(
      H5Acreate2(*owner, name.c_str(), nativeType(stored), *space, H5P_DEFAULT, H5P_DEFAULT)));
  builtOrThrown(H5Awrite(*attribute, H5T_NATIVE_DOUBLE, values));
}

Hdf5Handle Hdf5Writer::createDataset(const std::string& name, hid_t type, const Hdf5Handle& space) {
  createGroups(file_, name.substr(0, name.rfind('/')));
  const Hdf5Handle creation = timelessCreation(H5P_DATASET_CREATE);
  return Hdf5Handle(builtOrThrown(
      H5Dcreate2(*file_, name.c_str(), type, *space, H5P_DEFAULT, *creation, H5P_DEFAULT)));
}

void Hdf5Writer::addDataset(const std::string& name, hid_t type, const Hdf5Handle& space,
                            const void* data) {
  const Hdf5Handle dataset = createDataset(name, type, space);
  builtOrThrown(H5Dwrite(*dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
}

template <class Value>
void Hdf5Writer::defer(const Hdf5Rows& rows, Hdf5Number stored, Hdf5Number given,
                       std::function<void(std::span<Value>)> fill) {
  const auto declaring = lockHdf5();
  createDataset(rows.name, nativeType(stored), tableSpace(rows.count, rows.width));
  deferredBytes_ += rows.count * rows.width * H5Tget_size(nativeType(stored));

  deferred_.emplace_back([rows, given, fill = std::move(fill)](const Hdf5Handle& file) {
    std::vector<Value> block;
    for (std::size_t first = 0; first < rows.count; first += rowsInBlock) {
      const std::size_t count = std::min(rowsInBlock, rows.count - first);
      block.resize(count * rows.width);
      fill(block);
      const auto turn = lockHdf5();
      const Hdf5Handle dataset(builtOrThrown(H5Dopen2(*file, rows.name.c_str(), H5P_DEFAULT)));
      const RowSelection selection(dataset, first, count, rows.width);
      builtOrThrown(H5Dwrite(*dataset, nativeType(given), *selection.inMemory, *selection.inFile,
                             H5P_DEFAULT, block.data()));
      // Flush explicitly, because closing would also write the data but ignore any error.
      builtOrThrown(H5Dflush(*dataset));
    }
  });
}

void Hdf5Writer::addRows(const Hdf5Rows& rows, Hdf5Number stored,
                         std::function<void(std::span<double>)> fill) {
  defer(rows, stored, Hdf5Number::float64, std::move(fill));
}

void Hdf5Writer::addIntegers(const Hdf5Rows& rows, Hdf5Number stored,
                             std::function<void(std::span<std::uint64_t>)> fill) {
  defer(rows, stored, Hdf5Number::uint64, std::move(fill));
}

std::string Hdf5Writer::image() const {
  const auto turn = lockHdf5();
  builtOrThrown(H5Fflush(*file_, H5F_SCOPE_LOCAL));
  std::string bytes(builtOrThrown(H5Fget_file_image(*file_, nullptr, 0)), '\0');
  builtOrThrown(H5Fget_file_image(*file_, bytes.data(), bytes.size()));
  return bytes;
}

std::string Hdf5Writer::wholeImage() const {
  for (const auto& write : deferred_) write(file_);
  return image();
}

void Hdf5Writer::save(const std::filesystem::path& path) const {
  const std::string start = image();
  PartialFile partial(path);
  partial.write([&](std::ostream& out) { out << start; });
  if (!deferred_.empty()) {
    // HDF5 allocates space for small datasets in blocks, and releases the excess when it closes.
    constexpr std::size_t slackBytes = 2048;
    partial.reserve(start.size() + deferredBytes_ + slackBytes * (deferred_.size() + 1));
    const Hdf5Handle file(reopenHdf5File(partial.path()));
    for (const auto& write : deferred_) write(file);
    const auto turn = lockHdf5();
    builtOrThrown(H5Fflush(*file, H5F_SCOPE_LOCAL));
  }
  partial.commit();
}

}  // namespace lockstep
