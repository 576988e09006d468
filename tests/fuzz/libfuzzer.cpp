// What libFuzzer calls: lockstep-fuzz --target=NAME [its own flags] [corpus or inputs]
#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <span>

#include "tests/fuzz/inputs.hpp"
#include "tests/fuzz/targets.hpp"

namespace {

// libFuzzer passes nothing from the one function to the other.
lockstep::fuzz::Target& chosenTarget() {
  static lockstep::fuzz::Target target;
  return target;
}

// Changing bytes seldom leads from one number to a very different one, or keeps a line whole.
void changeNumberOrLine(std::string& text, std::minstd_rand& random) {
  using lockstep::fuzz::awkwardNumbers;
  const std::size_t from = random() % (text.size() + 1);
  if (random() % 4 == 0) {
    const std::size_t start = text.rfind('\n', from) + 1;
    const std::string line = text.substr(start, text.find('\n', start) + 1 - start);
    random() % 2 == 0 ? text.erase(start, line.size()) : text.insert(start, line);
  } else if (const std::size_t digit = text.find_first_of("0123456789", from);
             digit != std::string::npos) {
    constexpr std::string_view ofNumbers = "0123456789.e+-";
    const std::size_t start = text.find_last_not_of(ofNumbers, digit) + 1;
    text.replace(start, text.find_first_not_of(ofNumbers, digit) - start,
                 fmt::to_string(awkwardNumbers.at(random() % awkwardNumbers.size())));
  }
}

}  // namespace

// Writes the target's seeds into ./seeds. With no target, it lists their names.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  using namespace lockstep::fuzz;
  const std::span words(*arguments, *count);
  for (const TargetRow& row : targets) {
    if (std::ranges::count(words, fmt::format("--target={}", row.name)) == 0) continue;
    chosenTarget() = row.make();
    std::filesystem::create_directory("seeds");
    for (int number = 0; const std::string& seed : chosenTarget().seeds)
      put(fmt::format("seeds/{}", number++), seed);
    return 0;
  }
  for (const TargetRow& row : targets) fmt::print("{}\n", row.name);
  std::exit(words.size() == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  chosenTarget().run({bytes, size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t room,
                                               unsigned seed) {
  room = std::min(room, chosenTarget().longestInput);
  const std::string_view input(bytes, std::min(size, room));
  std::minstd_rand random(seed);
  std::string text(input);
  if (text.find('\n') != std::string::npos && random() % 3 != 0) changeNumberOrLine(text, random);
  return text != input ? text.copy(bytes, room) : LLVMFuzzerMutate(bytes, input.size(), room);
}
