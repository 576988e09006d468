// The subcommands, a file each. They throw InputError for bad input, and anything else if they
// fail.
#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/config/layer.hpp"

namespace lockstep::cli {

struct BenchFlags {
  std::vector<std::string> suites;
  bool quick = false;
  std::vector<std::string> outputs;
  std::string against;
  std::string patience;
  std::string problemFolder;
};

struct Request {
  std::string commandLine;
  std::string input;
  Layer options;
  bool json = false;
  BenchFlags bench;
  std::string percussions;  // the two outputs of `solve`
  std::string history;
  std::string scene;  // whose file `list` should print
  std::vector<std::string> kernelFiles;
  std::string starter = "naive";
};

// The options that bear on a solve.
inline constexpr auto solvingOptions = std::to_array<std::string_view>(
    {"backend", "solver", "precision", "device", "threads", "iterations", "tol", "relaxation",
     "check-every", "abs-tol", "rel-tol", "group-size"});

// A command ended and wrote its results, but a solve has not met its tolerance, or a kernel is
// wrong.
struct FellShort : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void openWindow(const Request& request);
void run(const Request& request);
void film(const Request& request);
void info(const Request& request);
void solve(const Request& request);
void benchmark(const Request& request);
void newKernel(const Request& request);
void check(const Request& request);
void list(const Request& request);
void doctor(const Request& request);

}  // namespace lockstep::cli
