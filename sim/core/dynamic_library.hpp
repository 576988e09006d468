// A shared library that is loaded when it is first needed, so that the program starts without it.
#pragma once

#include <dlfcn.h>

#include <string>
#include <utility>
#include <vector>

#include "lockstep/errors.hpp"

namespace lockstep {

// It is never closed, since it may have started threads, or left handlers to run at exit.
class DynamicLibrary {
 public:
  // Takes the first of the files that loads. Otherwise it throws an InputError with the advice.
  DynamicLibrary(std::string title, const std::vector<std::string>& files,
                 const std::string& advice)
      : title_(std::move(title)) {
    for (const std::string& file : files) {
      handle_ = dlopen(file.c_str(), RTLD_NOW);
      if (handle_ != nullptr) return;
    }
    throw InputError(title_ + " cannot be loaded (" + dlerror() + "); " + advice);
  }

  // Null if it has none.
  [[nodiscard]] void* find(const char* symbol) const { return dlsym(handle_, symbol); }

  // For a function that returns a status. The arguments must have exactly the types that it takes.
  template <class... Arguments>
  int call(const char* function, Arguments... arguments) const {
    const auto address = reinterpret_cast<int (*)(Arguments...)>(find(function));
    if (address == nullptr) throw InputError("this " + title_ + " has no " + function);
    return address(arguments...);
  }

 private:
  std::string title_;
  void* handle_ = nullptr;
};

}  // namespace lockstep
