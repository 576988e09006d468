#include "app/workbench/machine_code.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>

namespace lockstep {
namespace {

std::string_view firstWord(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(" \t;"));
  text.remove_prefix(word.size());
  return word;
}

bool startsWithAny(std::string_view word, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view each) { return word.starts_with(each); });
}

bool holdsAny(std::string_view word, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view each) { return word.find(each) != std::string_view::npos; });
}

// SASS has an address before each instruction, and jumps to it as 0x1a0. The others have labels.
std::string labelOf(std::string_view line) {
  const std::string_view word = firstWord(line);
  if (word.ends_with(':')) return std::string(word.substr(0, word.size() - 1));
  if (!word.starts_with("/*")) return {};
  unsigned address = 0;
  std::from_chars(word.data() + 2, word.data() + word.size(), address, 16);
  return fmt::format("{:#x}", address);
}

std::string_view targetOfJump(std::string_view line) {
  if (!startsWithAny(opcodeIn(line), {"BRA", "bra", "j", "b.", "cb"})) return {};
  line = line.substr(0, line.find_last_not_of(" \t;") + 1);
  return line.substr(line.find_last_of(" \t") + 1);
}

InnerLoop loopBetween(const Listing& lines, int first, int last) {
  InnerLoop loop{first, last, {}};
  for (int line = first; line <= last; ++line) {
    if (const std::string_view opcode = opcodeIn(lines[line].text); !opcode.empty())
      ++loop.counts.at(static_cast<std::size_t>(kindOfInstruction(opcode)));
  }
  return loop;
}

std::optional<InnerLoop> innerLoopOf(const Listing& lines) {
  std::map<std::string, int, std::less<>> labels;
  std::optional<InnerLoop> best;
  int endOfLastLoop = -1;
  for (int line = 0; line < std::ssize(lines); ++line) {
    if (std::string label = labelOf(lines[line].text); !label.empty()) labels[label] = line;
    // A jump backwards closes a loop. One that reaches over the last is an outer loop.
    const auto start = labels.find(targetOfJump(lines[line].text));
    if (start == labels.end() || start->second <= endOfLastLoop) continue;
    const InnerLoop loop = loopBetween(lines, start->second, line);
    if (loop.squareRoots() == 0) continue;
    endOfLastLoop = line;
    if (!best || loop.squareRoots() > best->squareRoots()) best = loop;
  }
  return best;
}

}  // namespace

std::string_view opcodeIn(std::string_view line) {
  std::string_view word = firstWord(line);
  while (word.starts_with("/*") || word.starts_with('@')) word = firstWord(line);
  const bool isWord = !word.empty() && std::isalpha(static_cast<unsigned char>(word.front())) != 0;
  return isWord && !word.ends_with(':') ? word : std::string_view();
}

InstructionKind kindOfInstruction(std::string_view opcode) {
  using enum InstructionKind;
  if (holdsAny(opcode, {"sqrt", "MUFU.RSQ", "MUFU.SQRT"})) return squareRoot;
  if (startsWithAny(opcode, {"LDS", "STS", "ATOMS"}) || holdsAny(opcode, {".shared"}))
    return sharedMemory;
  if (startsWithAny(opcode, {"LDG", "STG", "LD.", "ST.", "LDL", "STL", "ATOM", "RED.", "REDG"}) ||
      holdsAny(opcode, {".global", ".local"}))
    return globalMemory;
  if (startsWithAny(opcode, {"SHFL", "BAR", "VOTE", "WARPSYNC", "shfl", "bar.", "vote"}))
    return warp;
  const bool ofFloats =
      holdsAny(opcode, {".f32", ".f64"}) || opcode.ends_with("ps") || opcode.ends_with("ss");
  const bool computes = holdsAny(opcode, {"add", "sub", "mul", "fma", "mad", "div", "rcp"});
  const bool inSass = startsWithAny(
      opcode, {"FADD", "FMUL", "FFMA", "DADD", "DMUL", "DFMA", "HFMA", "HMMA", "MUFU"});
  return inSass || (ofFloats && computes) ? arithmetic : other;
}

int InnerLoop::instructions() const { return std::accumulate(counts.begin(), counts.end(), 0); }

MachineCode machineCodeOf(std::string_view text) {
  MachineCode code{listingOf(text)};
  for (ListingLine& line : code.lines) line.number = 0;
  code.loop = innerLoopOf(code.lines);
  if (!code.loop) return code;
  for (int line = code.loop->firstLine; line <= code.loop->lastLine; ++line)
    code.lines[line].mark = LineMark::innerLoop;
  return code;
}

std::string describe(const InnerLoop& loop, bool onGpu) {
  std::string text = fmt::format("The inner loop has {} instructions:", loop.instructions());
  for (std::size_t kind = 0; kind < loop.counts.size(); ++kind) {
    if (loop.counts.at(kind) > 0)
      text += fmt::format(" {} {},", loop.counts.at(kind), instructionKindNames.at(kind));
  }
  text.back() = '.';
  if (!onGpu) return text;
  return text + fmt::format(" That is {:.4g} for each pair of bodies that it computes.",
                            1.0 * loop.instructions() / loop.squareRoots());
}

}  // namespace lockstep
