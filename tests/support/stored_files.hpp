#pragma once

#include <string>

namespace lockstep::test {

// The path of a file in tests/stored, which holds what each release wrote, such as
// "0.1.0/stars.hdf5". Those files are never written again.
std::string storedFile(std::string_view name);

}  // namespace lockstep::test
