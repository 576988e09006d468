#include "tests/fuzz/inputs.hpp"

#include <fstream>

#include "engine/io/file/files.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::fuzz {

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = 0; at <= text.size(); at += pieces.back().size() + separator.size())
    pieces.push_back(text.substr(at, text.find(separator, at) - at));
  return pieces;
}

void put(const std::filesystem::path& path, std::string_view content) {
  // Some file systems flush a file that is written over.
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << content;
}

void putPieces(std::string_view input, std::initializer_list<const char*> names) {
  const std::vector<std::string_view> pieces = split(input, nextFile);
  for (std::size_t k = 0; const char* name : names) {
    if (k < pieces.size()) {
      put(name, pieces[k++]);
    } else {
      std::filesystem::remove(name);
    }
  }
}

Snapshot snapshotOf(const std::string& scene, const std::string& options) {
  Platforms platforms;
  const Layer user = test::parse("backend=cpu threads=1 " + options);
  Engine simulation(platforms, loadScene(scene, user, platforms));
  test::advanced(simulation, 2);
  return simulation.snapshot();
}

std::string bytesOf(const Snapshot& snapshot, const std::filesystem::path& name) {
  writeSnapshot(name, snapshot);
  return readFile(name);
}

}  // namespace lockstep::fuzz
