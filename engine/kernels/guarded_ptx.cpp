#include "engine/kernels/guarded_ptx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <sstream>
#include <vector>

#include "engine/kernels/protocol.hpp"

namespace lockstep {
namespace {

using trial::Violation;

struct PtxVariable {
  std::string space;
  std::string name;
  long bytes;  // 0 for dynamic shared memory
  bool ofFunction;
};

std::vector<std::string> ptxWords(std::string text, std::string_view separators) {
  std::ranges::replace_if(
      text, [&](char c) { return separators.find(c) != std::string_view::npos; }, ' ');
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

// Empty for a generic address.
std::string stateSpaceIn(const std::vector<std::string>& words) {
  for (const char* space : {"global", "shared", "local", "const", "param"}) {
    if (std::ranges::count(words, space) > 0) return space;
  }
  return {};
}

// From words such as v4 and f32.
long bytesOfType(const std::vector<std::string>& words) {
  long lanes = 1;
  long bits = 8;
  for (const std::string& word : words) {
    const long number = std::strtol(word.c_str() + 1, nullptr, 10);
    if (number > 0 && word[0] == 'v') lanes = number;
    if (number > 0 && std::string_view("bfsu").find(word[0]) != std::string_view::npos)
      bits = number;
  }
  return lanes * bits / 8;
}

// From a line such as ".shared .align 16 .b8 tile[2048];".
std::optional<PtxVariable> variableIn(const std::string& line) {
  const std::size_t end = line.find_first_of("[=;");
  std::vector<std::string> words = ptxWords(line.substr(0, end), ".");
  const std::string space = stateSpaceIn(words);
  if (end == std::string::npos || space.empty() || space == "param" ||
      std::ranges::count(words, "param") > 0)
    return std::nullopt;
  const std::string name = words.back();
  words.pop_back();
  const long length = line[end] == '[' ? std::strtol(&line[end + 1], nullptr, 10) : 1;
  return PtxVariable{space, name, length * bytesOfType(words), line[0] != '.'};
}

std::string stopping(std::string_view predicate, Violation violation) {
  return fmt::format("{0} st.global.u32 [{1}], {2}; {0} exit;\n", predicate,
                     trial::violationVariable, static_cast<int>(violation));
}

// The code that must come before a line such as "@%p1 ld.global.v4.f32 {...}, [%rd5+16];".
std::string checksFor(const std::string& line, const std::vector<PtxVariable>& variables) {
  const std::vector<std::string> words = ptxWords(line, ";");
  const std::string predicate = words[0][0] == '@' ? words[0] : "";
  const std::vector<std::string> opcode = ptxWords(words.at(predicate.empty() ? 0 : 1), ".:");
  if (opcode.empty()) return {};
  if (opcode[0] == "trap") return stopping(predicate, Violation::assertion);
  const std::string space = stateSpaceIn(opcode);
  const std::size_t bracket = line.find("[%");
  const bool accesses =
      opcode[0] == "ld" || opcode[0] == "st" || opcode[0] == "atom" || opcode[0] == "red";
  if (!accesses || bracket == std::string::npos || space == "param" || space == "const") return {};

  std::vector<std::string> address =
      ptxWords(line.substr(bracket + 1, line.find(']', bracket) - bracket - 1), "+");
  address.resize(2, "0");
  std::string code = "{ .reg .b64 at, start, size; .reg .b32 word; .reg .pred ok, bad;\n";
  code += fmt::format(
      fmt::runtime(address[0].starts_with("%rd") ? "add.s64 at, {}, {};\n"
                                                 : "add.s32 word, {}, {}; cvt.u64.u32 at, word;\n"),
      address[0], address[1]);
  constexpr std::string_view within =
      "sub.u64 start, at, start; setp.lt.or.u64 ok, start, size, ok;\n";
  code += "setp.ne.u64 ok, at, at;\n";
  if (space.empty() || space == "global") {
    code += fmt::format("ld.const.u64 start, [{0}]; ld.const.u64 size, [{0}+8]; {1}",
                        trial::blockVariable, within);
  }
  for (const PtxVariable& variable : variables) {
    if (!space.empty() && variable.space != space) continue;
    code += fmt::format(
        "{}.u64 start, {}; {}; {}", space.empty() ? "cvta." + variable.space : "mov", variable.name,
        variable.bytes > 0 ? fmt::format("mov.u64 size, {}", variable.bytes)
                           : "mov.u32 word, %dynamic_smem_size; cvt.u64.u32 size, word",
        within);
  }
  // An instruction whose predicate is false touches nothing.
  const auto stopIfBad = [&](Violation violation) {
    return (predicate.empty()
                ? ""
                : fmt::format("setp.ne.u64 ok, at, at; {} mov.pred ok, bad; mov.pred bad, ok;\n",
                              predicate)) +
           stopping("@bad", violation);
  };
  code += "not.pred bad, ok;\n" +
          stopIfBad(space == "shared" ? Violation::sharedMemory : Violation::otherMemory);
  code +=
      fmt::format("and.b64 start, at, {}; setp.ne.u64 bad, start, 0;\n", bytesOfType(opcode) - 1);
  return code + stopIfBad(Violation::alignment) + "}\n";
}

constexpr std::string_view leavingMiddleBlocks = R"ptx({ .reg .b32 block, after; .reg .pred middle;
mov.u32 block, %ctaid.x; mov.u32 after, %nctaid.x; sub.u32 after, after, block;
setp.ge.u32 middle, block, 32; setp.gt.and.u32 middle, after, 32, middle; @middle exit; }
)ptx";

// A failed assert() would trap, so it gets a function of its own in place of CUDA's.
std::string withOwnAssert(std::string ptx) {
  constexpr std::string_view name = "__assertfail";
  const std::size_t declared = ptx.find(".extern .func __assertfail");
  if (declared == std::string::npos) return ptx;
  ptx.replace(ptx.find(';', declared), 1, "{\n" + stopping({}, Violation::assertion) + "}");
  ptx.erase(declared, std::string_view(".extern ").size());
  for (std::size_t at = ptx.find(name); at != std::string::npos; at = ptx.find(name, at))
    ptx.replace(at, name.size(), "lockstepAssert");
  return ptx;
}

}  // namespace

std::string guardedPtx(const std::string& ptx) {
  std::string guarded;
  std::vector<PtxVariable> variables;
  bool inKernel = false;
  bool beforeBody = false;
  std::istringstream lines(withOwnAssert(ptx));
  for (std::string line; std::getline(lines, line);) {
    line.resize(std::min(line.size(), line.find("//")));
    const std::size_t first = line.find_first_not_of(" \t");
    if (first == std::string::npos) continue;
    const bool startsKernel = line.find(".entry ") != std::string::npos;
    if (startsKernel || line.find(".func ") != std::string::npos) {
      inKernel = beforeBody = startsKernel;
      std::erase_if(variables, [](const PtxVariable& each) { return each.ofFunction; });
    } else if (line[first] != '.') {
      if (inKernel && !beforeBody) guarded += checksFor(line, variables);
    } else if (std::optional<PtxVariable> variable = variableIn(line)) {
      variables.push_back(std::move(*variable));
    }
    guarded += line + '\n';
    if (line.starts_with(".address_size")) {
      guarded += fmt::format(".visible .global .u32 {};\n.visible .const .align 8 .u64 {}[2];\n",
                             trial::violationVariable, trial::blockVariable);
    }
    if (line == "{" && std::exchange(beforeBody, false)) guarded += leavingMiddleBlocks;
  }
  return guarded;
}

}  // namespace lockstep
