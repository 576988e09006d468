// Gets a kernel's machine code from the toolkit's cuobjdump. For a built-in kernel it reads the
// file that this code was loaded from, so that what is shown is what runs.
#include <dlfcn.h>
#include <link.h>

#include <charconv>

#include "app/workbench/machine_code.hpp"
#include "engine/io/process/process.hpp"
#include "engine/io/process/scratch_folder.hpp"
#include "gpu/jit/toolkit.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

std::string cuobjdump(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "cuobjdump");
  for (const std::string& folder : gpu::toolkitFolders()) {
    if (!std::filesystem::exists(folder + "/bin/cuobjdump")) continue;
    // It starts nvdisasm, which it looks for only on the path.
    arguments.front() = folder + "/bin/cuobjdump";
    arguments.insert(arguments.begin(), {"env", "PATH=" + folder + "/bin"});
    break;
  }
  Process::Result result;
  try {
    result = runToEnd(arguments, 60, 1 << 30);
  } catch (const std::runtime_error&) {
    throw InputError(std::string("cuobjdump was not found; ") + gpu::adviceOnToolkit);
  }
  if (!result.succeeded) throw InputError(result.output.substr(0, 300));
  return std::move(result.output);
}

// The program, or the Python module.
std::string ownFile() {
  Dl_info info{};
  link_map* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&ownFile), &info, reinterpret_cast<void**>(&map),
          RTLD_DL_LINKMAP);
  if (map != nullptr && map->l_name[0] != '\0') return map->l_name;
  return "/proc/" + std::to_string(getpid()) + "/exe";
}

// A dump has the function once for each architecture that was built.
std::string_view functionIn(std::string_view dump, const std::string& heading, std::string_view end,
                            int architecture) {
  constexpr std::string_view target = "sm_";
  std::string_view best;
  int bestArchitecture = 0;
  for (std::size_t at = dump.find(heading); at != std::string_view::npos;
       at = dump.find(heading, at + 1)) {
    int own = 0;
    if (const std::size_t named = dump.rfind(target, at); named != std::string_view::npos)
      std::from_chars(dump.data() + named + target.size(), dump.data() + at, own);
    if (own > architecture || own < bestArchitecture) continue;
    bestArchitecture = own;
    best = dump.substr(at, dump.find(end, at) - at);
  }
  return best;
}

// Without the encodings, the padding, and the lines that only serve other tools.
std::string tidied(std::string_view code) {
  std::string text;
  for (const ListingLine& each : listingOf(code)) {
    std::string_view line = each.text;
    line = line.substr(0, line.find("/* 0x"));
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    const std::string_view opcode = opcodeIn(line);
    const bool isLabel = line.ends_with(':') && !line.starts_with(".LF");
    if ((opcode.empty() && !isLabel) || opcode == "NOP" || opcode == "Function") continue;
    if (line.starts_with("/*")) {
      const std::size_t gap = line.find(' ');
      const std::string_view rest = line.substr(line.find_first_not_of(' ', gap));
      const std::size_t before = opcode.data() - rest.data();
      text.append(line.substr(0, gap)).append(before < 7 ? 7 - before : 1, ' ').append(rest);
    } else {
      text.append(isLabel ? "" : "    ").append(line);
    }
    text += '\n';
  }
  return text;
}

std::string sassOf(const std::string& file, const std::string& symbol, int architecture) {
  const std::string dump = cuobjdump({"-sass", "-fun", symbol, file});
  return tidied(functionIn(dump, "Function : " + symbol + '\n', "..........", architecture));
}

std::string ptxIn(std::string_view dump, const std::string& symbol, int architecture) {
  // Only the function's own closing brace follows a blank line.
  return tidied(functionIn(dump, ".entry " + symbol + '(', "\n\n}\n", architecture));
}

}  // namespace

std::string disassemble(const UserKernel& kernel, Dialect dialect) {
  if (dialect == Dialect::assembly) return tidied(kernel.assembly);
  if (kernel.language == KernelLanguage::cpp) throw InputError("only a CUDA kernel has SASS");
  const ScratchFolder folder;
  return sassOf(folder.add("kernel.cubin", kernel.binary), kernelFunction, INT32_MAX);
}

std::string disassemble(const std::string& symbol, int architecture, Dialect dialect) {
  const bool sass = dialect == Dialect::sass;
  std::string text = sass ? sassOf(ownFile(), symbol, architecture)
                          : ptxIn(cuobjdump({"-ptx", ownFile()}), symbol, architecture);
  if (!text.empty()) return text;
  throw InputError(
      std::string("this build holds no ") + (sass ? "SASS" : "PTX") +
      " for this GPU; build with -DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(architecture));
}

}  // namespace lockstep
