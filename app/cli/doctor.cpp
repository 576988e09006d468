// Tries each thing that Lockstep can use, and says how to mend what is missing.
#include <functional>
#include <optional>

#include "app/capture/ffmpeg.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/drawing.hpp"
#include "app/cli/json.hpp"
#include "engine/config/plan.hpp"
#include "engine/kernels/compile.hpp"
#include "gpu/runtime/device.hpp"

namespace lockstep::cli {
namespace {

// The attempt returns what it found, or throws what is wrong.
Json examine(const std::function<std::string()>& attempt) {
  try {
    return {{"ok", true}, {"detail", attempt()}};
  } catch (const std::exception& error) {
    return {{"ok", false}, {"detail", error.what()}};
  }
}

std::string tryInterop(const Platform& cuda) {
  if (!cuda.unavailableReason().empty())
    throw std::runtime_error("it needs CUDA; until then, positions are copied");
  try {
    tryToShareBuffer(cuda);
  } catch (const std::exception& error) {
    throw std::runtime_error(
        fmt::format("{}; positions are copied instead. On a laptop with two GPUs, set "
                    "__NV_PRIME_RENDER_OFFLOAD=1 and __GLX_VENDOR_LIBRARY_NAME=nvidia",
                    error.what()));
  }
  return "CUDA writes straight into OpenGL's buffers";
}

// With the smallest kernel that there can be.
std::string tryCompiler(KernelLanguage language, int device) {
  const bool onGpu = language == KernelLanguage::cuda;
  const Compilation compiled =
      onGpu ? compileCuda(
                  "extern \"C\" __global__ void forces(const float4*, float4*, int, float) {}",
                  gpu::findDevice(device).architecture, *TrialProcess::of(language, device))
            : compileCpp("extern \"C\" void forces(const float*, float*, int, float) {}");
  if (!compiled.binaries) throw std::runtime_error(compiled.messages.back().text);
  return onGpu ? "NVRTC compiles your .cu kernels"
               : "the system's compiler builds your .cpp kernels";
}

}  // namespace

void doctor(const Request& request) {
  Platforms platforms;
  const int device = optionsFrom(request.options).device;
  const Platform& cuda = platforms.cuda(device);
  Json checks;
  checks["cpu"] = examine([&] { return platforms.cpu().hardware(); });
  checks["cuda"] = examine([&] {
    return cuda.unavailableReason().empty() ? cuda.hardware()
                                            : throw std::runtime_error(cuda.unavailableReason());
  });

  // Interop is judged once, in the window's context where there is one, since that may be another
  // GPU's. That context comes first, as it does when the window opens.
  std::optional<Json> interop;
  const auto judgeInterop = [&] {
    if (!interop) interop = examine([&] { return tryInterop(cuda); });
  };
  const Json window = examine([&] { return tryWindow(judgeInterop); });
  checks["opengl"] = examine([&] { return tryOffscreen(device, judgeInterop); });
  checks["window"] = window;
  checks["interop"] = interop.value_or(Json{{"ok", false}, {"detail", "it needs OpenGL"}});
  checks["ffmpeg"] = examine(ffmpegVersion);
  checks["nvrtc"] = examine([&] { return tryCompiler(KernelLanguage::cuda, device); });
  checks["c++"] = examine([&] { return tryCompiler(KernelLanguage::cpp, device); });

  if (request.json) return printJson(checks);
  for (const auto& [name, check] : checks.items()) {
    fmt::print("{:<9}{:<5}{}\n", name, check["ok"].get<bool>() ? "ok" : "NO",
               check["detail"].get<std::string>());
  }
}

}  // namespace lockstep::cli
