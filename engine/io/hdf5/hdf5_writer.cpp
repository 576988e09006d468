#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "engine/io/file/files.hpp"
#include "engine/io/hdf5/hdf5_calls.hpp"

namespace lockstep {
namespace {

template <class Status>
Status builtOrThrown(Status status) {
  if (status < 0) throw std::runtime_error("cannot build an HDF5 file: " + lastHdf5Error());
  return status;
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

}  // namespace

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
  attach(group, name, nativeType(stored), listSpace(values.size()), H5T_NATIVE_DOUBLE,
         values.data());
}

void Hdf5Writer::addAttribute(const std::string& group, const std::string& name, double value,
                              Hdf5Number stored) {
  const auto turn = lockHdf5();
  attach(group, name, nativeType(stored), Hdf5Handle(H5Screate(H5S_SCALAR)), H5T_NATIVE_DOUBLE,
         &value);
}

void Hdf5Writer::addTextAttribute(const std::string& group, const std::string& name,
                                  std::string_view text) {
  const auto turn = lockHdf5();
  const Hdf5Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(*type, text.size());
  H5Tset_strpad(*type, H5T_STR_NULLPAD);
  attach(group, name, *type, Hdf5Handle(H5Screate(H5S_SCALAR)), *type, text.data());
}

void Hdf5Writer::attach(const std::string& group, const std::string& name, hid_t stored,
                        const Hdf5Handle& space, hid_t given, const void* values) {
  createGroups(file_, group);
  const Hdf5Handle owner(builtOrThrown(H5Gopen2(*file_, group.c_str(), H5P_DEFAULT)));
  const Hdf5Handle attribute(
      builtOrThrown(H5Acreate2(*owner, name.c_str(), stored, *space, H5P_DEFAULT, H5P_DEFAULT)));
  builtOrThrown(H5Awrite(*attribute, given, values));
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

void Hdf5Writer::addSignedIntegers(const Hdf5Rows& rows, Hdf5Number stored,
                                   std::function<void(std::span<std::int64_t>)> fill) {
  defer(rows, stored, Hdf5Number::int64, std::move(fill));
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
