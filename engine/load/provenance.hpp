// Where a scene came from, which decides what its outputs may replace.
#pragma once

#include "engine/io/input_file.hpp"
#include "engine/io/run_mark.hpp"

namespace lockstep {

struct RunSpec;

struct Provenance {
  std::filesystem::path root;                // the file with the bodies, unless they are built in
  std::vector<std::filesystem::path> files;  // all that were read
  RunMark mark;                              // whose step is that of the start
  std::int64_t setup = 0;                    // a digest, if a series or a receipt needs it
  bool inheritsSeries = false;
  bool branches = false;  // off its series, unless it is known to go on as that did

  [[nodiscard]] bool read(const std::filesystem::path& file) const;
  // A digest of the set-up and of the changes since.
  [[nodiscard]] std::int64_t run() const;
  // For a change that was no part of the set-up.
  void branchOff(const Assignment& change, std::int64_t step);
};

// Of a scene that is loaded in all else.
Provenance provenanceOf(const RunSpec& scene, const std::string& root,
                        std::vector<std::filesystem::path> files);

// A later state may take the place of the one that the user named as the input, if nothing in that
// file is the user's own. A checkpoint that was edited is.
bool goesOnInPlace(const std::filesystem::path& out, const RunSpec& scene);

// Whether a later run has to be able to tell this one's files from others. A table is marked only
// then, since its users see every column.
bool needsMark(const RunSpec& scene);

}  // namespace lockstep
