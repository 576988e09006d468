#include <fmt/core.h>
#include <malloc.h>

#include <fstream>

#include "sim/constraints/cpu_solvers.hpp"
#include "sim/constraints/solver_trial.hpp"
#include "sim/core/errors.hpp"
#include "sim/cpu/cpu_backend.hpp"
#include "sim/cpu/cpu_roofline.hpp"
#include "sim/gravity/cpu_kernels.hpp"
#include "sim/integrate/gauss_radau.hpp"
#include "sim/step/checks.hpp"
#include "sim/step/framed_backend.hpp"
#include "sim/step/user_rows.hpp"

namespace lockstep {
namespace {

std::string processorName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

void requirePlainSteps(const Settings& settings, const Workload& workload) {
  const auto refuse = [&](const char* reason) { throw InputError(settings.kernel + reason); };
  if (workload.rigid) refuse(" moves only point masses, and this scene has contact");
  if (!workload.forces.empty() || workload.hasPotentials)
    refuse(" leaves no place in a step for an added force");
  if (!sharesKicks(settings.integrator))
    refuse(" has its own kicks and drift; use integrator leapfrog");
}

void requireLimitsToSuit(const Settings& settings) {
  if (settings.solver == newtonSolver && settings.limits.classic())
    throw InputError(
        "newton stops by tol alone, since abs-tol and rel-tol measure a sweep's change");
}

class CpuPlatform final : public Platform {
 public:
  [[nodiscard]] std::string_view name() const override { return "cpu"; }
  [[nodiscard]] bool sharesBuffers() const override { return false; }

  [[nodiscard]] std::string hardware() const override {
    return fmt::format("{}, {} threads, {}", name_, threads_, simdInstructionSet());
  }

  [[nodiscard]] std::string unavailableReason() const override { return {}; }

  [[nodiscard]] std::vector<Variant> variants(Axis axis) const override {
    if (axis == Axis::kernel) return withUserKernels(variantsOf(cpuKernels()), *this);
    if (axis == Axis::solver) return variantsOf(cpuSolvers());
    return {};
  }

  [[nodiscard]] bool has(Integrator /*integrator*/) const override { return true; }

  [[nodiscard]] int smoothBodyCount(Precision /*precision*/) const override {
    return 1024 * static_cast<int>(3 * std::sqrt(threads_));
  }

  [[nodiscard]] RooflineLimits measureRoofline(int threads) const override {
    return measureCpuRoofline(HostExecutor(threads).threads());
  }

  [[nodiscard]] double bytesInUse() const override {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
  }

  [[nodiscard]] Settings resolve(Settings settings, const Workload& workload) const override {
    const std::string_view direct = workload.bodies < 16 ? "serial" : "simd";
    settings = resolveKernelAndSolver(
        settings, workload,
        wantsTree(settings, workload, 16384 * std::sqrt(threads_)) ? treeKernel : direct);
    settings.userKernel = userKernelFor(*this, settings, workload);
    if (settings.kernel != notUsed && cpuKernelFor(settings).takesWholeSteps)
      requirePlainSteps(settings, workload);
    requireLimitsToSuit(settings);
    settings.sync = settings.reduce = notUsed;
    settings.blockSize = 0;
    const bool dense = workload.rigid && rowNamed(cpuSolvers(), settings.solver).needs.matrix;
    const double scratch = settings.kernel == treeKernel ? treeBytesPerBody(settings.precision)
                           : followsEncounters(settings.integrator) ? GaussRadau::bytesPerBody
                                                                    : 0;
    requireRoom(settings, workload, scratch, dense, HostExecutor::availableMemory());
    return settings;
  }

  [[nodiscard]] std::unique_ptr<Backend> load(const World& world,
                                              const Settings& resolved) const override {
    return loadInRestFrame(world, resolved, makeCpuBackend);
  }

  [[nodiscard]] SolverTrial prepareSolve(const ContactProblem& problem,
                                         const Settings& resolved) const override {
    requireLimitsToSuit(resolved);
    return solverTrialOn(HostExecutor(resolved.threads), problem,
                         rowNamed(cpuSolvers(), resolved.solver), resolved.precision);
  }

  [[nodiscard]] std::unique_ptr<SharedBuffer> share(unsigned /*glBuffer*/) const override {
    throw InputError("interop needs the cuda back end");
  }

 private:
  std::string name_ = processorName();
  int threads_ = HostExecutor().threads();
};

}  // namespace

std::unique_ptr<Platform> makeCpuPlatform() { return std::make_unique<CpuPlatform>(); }

}  // namespace lockstep
