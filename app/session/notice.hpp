#pragma once

#include <string>

namespace lockstep {

struct Notice {
  std::string text;
  bool isError = false;
};

}  // namespace lockstep
