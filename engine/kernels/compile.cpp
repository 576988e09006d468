#include "engine/kernels/compile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <future>
#include <iterator>
#include <sstream>

#include "engine/io/file/files.hpp"
#include "engine/io/process/scratch_folder.hpp"
#include "engine/kernels/guarded_ptx.hpp"

namespace lockstep {
namespace {

// What the compilers call the user's file. The code that follows it has another name.
constexpr std::string_view ownName = "kernel";

std::string wrapped(std::string_view before, std::string_view source, std::string_view after) {
  return fmt::format("{}\n#line 1 \"{}\"\n{}\n\n#line 1 \"lockstep\"\n{}", before, ownName, source,
                     after);
}

// `::blockSize` finds the file's own constant if it has one, and only otherwise the default.
constexpr std::string_view afterCuda = R"code(
char lockstepAccepts(void (*)(const float4*, float4*, int, float));
int lockstepAccepts(...);
static_assert(sizeof(lockstepAccepts(forces)) == 1,
              "forces must take (const float4* bodies, float4* accelerations, int count, float softeningSquared)");
#if defined(blockSize) || defined(bodiesPerThread) || defined(sharedBytesPerThread) || \
    defined(sharedBytes)
#error "write this as a constant, such as: constexpr int blockSize = 128;"
#endif
namespace lockstepDefaults {
constexpr int blockSize = 0, bodiesPerThread = 1, sharedBytesPerThread = 0, sharedBytes = 0;
}
using namespace lockstepDefaults;
static_assert(::blockSize >= 0 && ::blockSize <= 1024, "blockSize must be from 1 to 1024");
static_assert(::bodiesPerThread >= 1 && ::bodiesPerThread <= 16,
              "bodiesPerThread must be from 1 to 16");
static_assert(::sharedBytesPerThread >= 0 && ::sharedBytesPerThread < 1 << 20 &&
                  ::sharedBytes >= 0 && ::sharedBytes < 1 << 20,
              "no GPU has that much shared memory");
extern "C" {
__device__ int lockstepShape[] = {::blockSize, ::bodiesPerThread, ::sharedBytesPerThread,
                                  ::sharedBytes};
}
)code";

// The warps of a block mostly keep in step by themselves, which hides a missing barrier. With this,
// the first warp gets a whole tile ahead of the others unless a barrier holds it.
constexpr std::string_view staggering = R"code(
__device__ inline void lockstepStagger() {
  __syncthreads();
  if (threadIdx.x < 32) return;
  for (const long long start = clock64(); clock64() - start < 200000;) {}
}
#define __syncthreads() lockstepStagger()
)code";

constexpr std::string_view afterCpp = R"code(
char lockstepAccepts(void (*)(const float*, float*, int, float));
int lockstepAccepts(...);
static_assert(sizeof(lockstepAccepts(forces)) == 1,
              "forces must take (const float* bodies, float* accelerations, int count, float softeningSquared)");
#include <omp.h>
extern "C" void lockstepRun(const float* lockstepIn, float* lockstepOut, int lockstepCount,
                            float lockstepSoftening, int lockstepThreads) {
  const int lockstepBefore = omp_get_max_threads();
  omp_set_num_threads(lockstepThreads);
  forces(lockstepIn, lockstepOut, lockstepCount, lockstepSoftening);
  omp_set_num_threads(lockstepBefore);
}
)code";

// A failure must come with an error, whatever the log looks like.
Compilation failedWith(const std::string& log) {
  Compilation failure{messagesIn(log)};
  if (std::ranges::none_of(failure.messages, &CompilerMessage::isError))
    failure.messages.push_back({0, true, log.substr(0, 1000)});
  return failure;
}

std::vector<std::string> cppCompiler() {
  const char* const named = std::getenv("CXX");
  std::istringstream words(named != nullptr && named[0] != '\0' ? named : "c++");
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace

std::vector<CompilerMessage> messagesIn(const std::string& log) {
  constexpr std::size_t mostMessages = 50;
  std::vector<CompilerMessage> messages;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line) && messages.size() < mostMessages;) {
    // As "kernel(12): error: ..." or "kernel:12:5: warning: ...". Quoted source is indented.
    const std::size_t kind = std::min(line.find(" error"), line.find(" warning"));
    const std::size_t text = line.find(": ", kind);
    if (line.starts_with(' ') || text == std::string::npos) continue;
    int number = 0;
    if (line.starts_with(ownName))
      std::from_chars(line.data() + ownName.size() + 1, line.data() + line.size(), number);
    CompilerMessage message{number, line[kind + 1] == 'e', line.substr(text + 2)};
    // The code that follows the user's names the function twice.
    if (number == 0 && message.text.find("forces") != std::string::npos &&
        (message.text.find("declared") != std::string::npos ||
         message.text.find("is undefined") != std::string::npos))
      message.text = "it defines no function named `forces`";
    if (messages.empty() || messages.back().line != number || messages.back().text != message.text)
      messages.push_back(std::move(message));
  }
  return messages;
}

Compilation compileCuda(const std::string& source, int architecture, TrialProcess& process) {
  try {
    TrialProcess::Compiled plain =
        process.compileCuda(architecture, wrapped({}, source, afterCuda));
    if (plain.ptx.empty()) return failedWith(plain.log);
    Binaries binaries{.plain = std::move(plain.binary), .guarded = guardedPtx(plain.ptx)};
    if (source.find("__syncthreads") != std::string::npos)
      binaries.staggered =
          process.compileCuda(architecture, wrapped(staggering, source, afterCuda)).binary;
    return {messagesIn(plain.log), std::move(plain.ptx),
            std::make_shared<const Binaries>(std::move(binaries))};
  } catch (const TrialFailure& failure) {
    return failedWith(std::string("the compiler failed: ") + failure.what());
  }
}

Compilation compileCpp(const std::string& source) {
  const ScratchFolder folder;
  const auto compile = [&](std::initializer_list<std::string> arguments) {
    std::vector<std::string> command = cppCompiler();
    command.insert(command.end(), {"-fopenmp", "-fPIC", "-fdiagnostics-color=never"});
    command.insert(command.end(), arguments);
    try {
      return runToEnd(command, 30, 1 << 16);
    } catch (const std::runtime_error&) {
      throw InputError("the C++ compiler " + command.front() +
                       " cannot be started; install g++, or set CXX");
    }
  };
  const std::string assembly = folder.pathOf("kernel.s");
  const std::string library = folder.pathOf("kernel.so");
  const std::string input = folder.add("kernel.cpp", wrapped({}, source, afterCpp));
  // An optimiser keeps a shared variable in a register, which hides a data race on it. So the trial
  // also runs a form that is not optimised.
  const std::string staggered = folder.pathOf("staggered.so");
  std::future<Process::Result> unoptimised = std::async(std::launch::async, [&] {
    return compile({"-std=c++20", "-O0", "-march=native", "-w", "-shared", "-Wl,-Bsymbolic", "-o",
                    staggered, input});
  });
  // Without errno a square root is one instruction, and a loop around it can be vectorised.
  const Process::Result compiled = compile({"-std=c++20", "-O3", "-march=native", "-fno-math-errno",
                                            "-Wall", "-S", "-o", assembly, input});
  if (!compiled.succeeded) return failedWith(compiled.output);
  // Its calls must reach its own functions, and not those of an earlier version.
  const Process::Result linked = compile({"-shared", "-Wl,-Bsymbolic", "-o", library, assembly});
  if (!linked.succeeded) return failedWith(linked.output);
  return {
      messagesIn(compiled.output), readFile(assembly),
      std::make_shared<const Binaries>(Binaries{
          readFile(library), unoptimised.get().succeeded ? readFile(staggered) : std::string()})};
}

}  // namespace lockstep
