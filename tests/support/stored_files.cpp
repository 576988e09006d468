#include "tests/support/stored_files.hpp"

namespace lockstep::test {

std::string storedFile(std::string_view name) {
  return LOCKSTEP_STORED_FILES "/" + std::string(name);
}

}  // namespace lockstep::test
