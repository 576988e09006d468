#include "tests/fuzz/hdf5_edits.hpp"

#include <fmt/format.h>

#include <map>

#include "engine/io/file/byte_cursor.hpp"
#include "engine/io/file/files.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/hdf5_entry.hpp"
#include "tests/fuzz/inputs.hpp"

namespace lockstep::fuzz {
namespace {

// Any bytes are one: each field is taken modulo what it chooses from.
struct Edit {
  std::uint8_t entry;
  std::uint8_t kind;
  std::uint8_t place;
  std::uint8_t choice;
};

// With more, nearly every file would be refused for one of them.
constexpr std::size_t mostEdits = 3;

template <class List>
auto& pick(List& list, std::size_t number) {
  return list[number % list.size()];
}

void editValue(Hdf5Entry& entry, Edit edit) {
  const double awkward = pick(awkwardNumbers, edit.choice);
  if (!entry.texts.empty()) {
    std::string& text = pick(entry.texts, edit.place);
    if (edit.kind % 2 == 0) text = text.substr(0, text.find('=') + 1) + fmt::to_string(awkward);
    if (edit.kind % 2 == 1) text.insert(edit.kind % (text.size() + 1), 1, char(edit.choice));
  }
  if (entry.numbers.empty()) return;
  double& number = pick(entry.numbers, edit.place);
  switch (edit.kind % 4) {
    case 0:
      number = awkward;
      break;
    case 1:
      number += edit.choice % 9 - 4;
      break;
    case 2:
      number = pick(entry.numbers, edit.choice);
      break;
    default:
      for (double& each : entry.numbers) each *= awkward;
  }
}

void editShape(Hdf5Entry& entry, Edit edit) {
  const hsize_t count = std::max(entry.numbers.size(), entry.texts.size());
  const hsize_t other = edit.place;
  const std::vector<std::vector<hsize_t>> shapes{
      {},     {0},        {count},        {count + 1},    {count / 2},  {other},
      {0, 3}, {count, 1}, {3, count / 3}, {other % 8, 3}, {1, count, 1}};
  entry.shape = pick(shapes, edit.choice);
}

// Most edits are of values, which get furthest.
void apply(Edit edit, Hdf5Entry& entry) {
  using enum Hdf5Entry::Form;
  const std::array types{H5T_STD_I8LE,  H5T_STD_U8LE,   H5T_STD_I32BE,      H5T_STD_U64LE,
                         H5T_STD_I64LE, H5T_IEEE_F32BE, H5T_NATIVE_LDOUBLE, H5T_C_S1};
  constexpr std::array forms{announced, missing, groupMissing, emptyGroup, brokenLink};
  switch (edit.kind / 32) {
    case 5:
      return editShape(entry, edit);
    case 6:
      entry.type = pick(types, edit.choice);
      return;
    case 7:
      entry.form = pick(forms, edit.choice);
      return;
    default:
      editValue(entry, edit);
  }
}

struct SoundFile {
  std::string bytes;
  std::vector<Hdf5Entry> entries;
};

void writeEdited(const std::vector<SoundFile>& samples, std::string_view input,
                 const std::filesystem::path& path) {
  ByteCursor at(input, false);
  const SoundFile& sample = pick(samples, at.read<std::uint8_t>());
  std::map<std::size_t, Hdf5Entry> changed;
  for (std::size_t k = 0; k < std::min(input.size() / sizeof(Edit), mostEdits); ++k) {
    const auto edit = at.read<Edit>();
    const std::size_t index = edit.entry % sample.entries.size();
    apply(edit, changed.try_emplace(index, sample.entries[index]).first->second);
  }
  put(path, sample.bytes);
  const Hdf5Handle file(H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
  check(static_cast<bool>(file), "no reader has left the file open");
  for (const auto& each : changed) store(file, each.second);
}

}  // namespace

Target editingTarget(const std::vector<std::filesystem::path>& samples,
                     const std::filesystem::path& edited, const std::function<void()>& open) {
  Target target{.longestInput = 1 + mostEdits * sizeof(Edit)};
  std::vector<SoundFile> files;
  for (const std::filesystem::path& path : samples) {
    // With an edit that rewrites an entry as it was.
    target.seeds.push_back({static_cast<char>(files.size()), 0, 2, 0, 0});
    files.push_back({readFile(path), entriesOf(path)});
  }
  target.run = [=](std::string_view input) {
    writeEdited(files, input, edited);
    return accepts(open);
  };
  return target;
}

}  // namespace lockstep::fuzz
