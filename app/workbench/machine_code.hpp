// What the compiler made of a kernel: PTX, SASS or the CPU's assembly, and its inner loop.
#pragma once

#include <array>
#include <optional>

#include "app/workbench/listing.hpp"
#include "sim/core/user_kernel.hpp"

namespace lockstep {

enum class InstructionKind { arithmetic, squareRoot, globalMemory, sharedMemory, warp, other };
inline constexpr std::array<std::string_view, 6> instructionKindNames{
    "arithmetic", "square root", "global memory", "shared memory", "shuffle or barrier", "other"};

// Empty for a label, a directive or a comment.
std::string_view opcodeIn(std::string_view line);
InstructionKind kindOfInstruction(std::string_view opcode);

struct InnerLoop {
  int firstLine;
  int lastLine;
  std::array<int, instructionKindNames.size()> counts;  // of each kind

  [[nodiscard]] int instructions() const;
  // Each pair of bodies takes one, so this is how far the loop is unrolled.
  [[nodiscard]] int squareRoots() const {
    return counts[static_cast<std::size_t>(InstructionKind::squareRoot)];
  }
};

struct MachineCode {
  Listing lines;  // with the loop marked
  // Of the loops that have a square root and no such loop in them, the one with the most.
  std::optional<InnerLoop> loop;
};

MachineCode machineCodeOf(std::string_view text);

// Such as "16 instructions: 12 arithmetic, ...". On a GPU it also says how many a pair takes.
std::string describe(const InnerLoop& loop, bool onGpu);

// `assembly` is PTX, or a CPU's. These may take seconds, and throw InputError if a tool is missing.
enum class Dialect { assembly, sass };
std::string disassemble(const UserKernel& kernel, Dialect dialect);
// Of a kernel in this program, for a GPU of that architecture.
std::string disassemble(const std::string& symbol, int architecture, Dialect dialect);

}  // namespace lockstep
