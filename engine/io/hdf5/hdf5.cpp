#include "engine/io/hdf5/hdf5.hpp"

#include "engine/io/hdf5/hdf5_calls.hpp"

namespace lockstep {

std::unique_lock<std::recursive_mutex> lockHdf5() {
  static std::recursive_mutex mutex;
  std::unique_lock turn(mutex);
  // HDF5's exit handler crashes on a file that could not be closed because of a disk error.
  H5dont_atexit();
  // Turn off error printing. The setting is per thread.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return turn;
}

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

hid_t accessWithoutLocks() {
  const hid_t options = H5Pcreate(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && H5_VERS_MINOR == 10)
  H5Pset_file_locking(options, false, true);
#endif
  return options;
}

Hdf5Handle::~Hdf5Handle() {
  const auto turn = lockHdf5();
  if (*this) H5Idec_ref(id_);
}

bool looksLikeHdf5(const std::filesystem::path& path) {
  const auto turn = lockHdf5();
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && H5Fis_hdf5(path.c_str()) > 0;
}

}  // namespace lockstep
