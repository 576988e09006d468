#include "engine/kernels/judge.hpp"

#include <fmt/core.h>

#include <cstring>
#include <map>
#include <mutex>

namespace lockstep {
namespace {

// No tile or block of a usual size divides it, and it is more than one of any.
constexpr int raggedCount = 2500;

// Their exact sums take longer than the trials do, and are the same for every kernel.
const TrialCase& caseOf(int count, double softening = TrialCase::usualSoftening,
                        TrialCase::Masses masses = TrialCase::Masses::unequal) {
  static std::mutex mutex;
  static std::map<std::tuple<int, double, TrialCase::Masses>, TrialCase> known;
  const std::scoped_lock lock(mutex);
  return known.try_emplace({count, softening, masses}, count, softening, masses).first->second;
}

bool sameBits(const TrialResult& a, const TrialResult& b) {
  return std::ranges::equal(a.accelerations, b.accelerations,
                            [](Vec4f p, Vec4f q) { return p.xyz() == q.xyz(); });
}

class Judge {
 public:
  Judge(const KernelTrial& trial, const UserKernel& kernel)
      : trial_(trial),
        kernel_(kernel),
        onGpu_(kernel.language == KernelLanguage::cuda),
        bodiesInBlock_(onGpu_ ? trial.usualWidth() * kernel.shape.bodiesPerThread : 1),
        wholeCount_((2047 / bodiesInBlock_ + 1) * bodiesInBlock_) {}

  void judge(Verdict& verdict) const {
    const TrialCase& ragged = caseOf(raggedCount);
    const TrialResult first = trial_.run(ragged);
    verdict.error = first.errors.overall;
    verdict.msPerPair = first.ms / raggedCount / raggedCount;
    // Whatever else is wrong, all of these must have done no harm before the kernel may run.
    std::optional<Finding> mistake = mistakeInWholeTiles();
    for (const int count : {raggedCount, 301, 37, 2, 1}) {
      const TrialResult result = count == raggedCount ? first : trial_.run(caseOf(count));
      if (!result.errors.finite && (!mistake || mistake->severity < Finding::harmful)) {
        if (mistake) mistake->severity = Finding::harmful;
        if (!mistake) mistake = causeOfNan(caseOf(count));
      }
      if (!mistake && result.errors.wrong()) mistake = mistakeAtEnd(result.errors, count);
    }
    if (!mistake && !isRight(caseOf(301, 0.5))) mistake = wrongSoftening();
    if (mistake) return verdict.findings.push_back(*mistake);

    if (!sameBits(first, trial_.run(ragged)) || !sameBits(first, trial_.run(ragged))) {
      verdict.findings.push_back(
          {"not-repeatable",
           "its results differ between runs in the last digits. A floating-point sum depends on "
           "its "
           "order, which atomic additions and reductions over threads leave to chance",
           Finding::doubt});
    }
    if (first.errors.largest > TrialErrors::ofRounding) {
      verdict.findings.push_back(
          {"imprecise",
           fmt::format(
               "its forces are off by {:.0e}, where rounding explains under 1e-6. Refine an "
               "estimated inverse square root with a step of Newton's method",
               first.errors.overall),
           Finding::doubt});
    }
  }

 private:
  [[nodiscard]] bool isRight(const TrialCase& bodies, const TrialOptions& options = {}) const {
    return !trial_.run(bodies, options).errors.wrong();
  }

  // That run is slow by design, so a kernel that has ended in the usual one may run out of time.
  [[nodiscard]] std::optional<TrialResult> staggeredRun(const TrialCase& bodies) const {
    try {
      return trial_.run(bodies, {.staggered = true, .limitSeconds = 10});
    } catch (const HarmFound& harm) {
      if (harm.finding.mistake != "endless-loop") throw;
      return std::nullopt;
    }
  }

  // Of a count that leaves no tile or block partly filled.
  [[nodiscard]] std::optional<Finding> mistakeInWholeTiles() const {
    const TrialCase& whole = caseOf(wholeCount_);
    const TrialResult result = trial_.run(whole);
    const TrialResult staggered = staggeredRun(whole).value_or(result);
    if (!result.errors.wrong() && !staggered.errors.wrong()) return std::nullopt;

    Finding finding = race(whole, result, staggered).value_or(Finding{});
    if (finding.mistake.empty())
      finding = result.errors.finite ? mistakeInSum(whole, result) : causeOfNan(whole);
    if (!result.errors.finite || !staggered.errors.finite) finding.severity = Finding::harmful;
    return finding;
  }

  [[nodiscard]] std::optional<Finding> race(const TrialCase& whole, const TrialResult& result,
                                            const TrialResult& staggered) const {
    if (!onGpu_) {
      if (!isRight(whole, {.width = 1})) return std::nullopt;
      if (!isRight(whole, {.width = 1, .staggered = true})) {
        return Finding{"wrong-forces",
                       "it is right only when it is optimised. Look for a variable that is read "
                       "before it is set",
                       Finding::wrong};
      }
      return Finding{"data-race",
                     "it is right on one thread and wrong on several, so it has a data race. Look "
                     "for a missing barrier, or for a variable that the threads share and write",
                     Finding::wrong};
    }
    // A mistake in the sum gives the same error, however the warps are timed.
    const auto differs = [&](const TrialResult& other) {
      return std::abs(other.errors.overall - result.errors.overall) >
                 1e-4 * result.errors.overall ||
             other.errors.finite != result.errors.finite;
    };
    const bool rightInOneWarp = kernel_.shape.blockSize == 0 && kernel_.usesSharedMemory &&
                                kernel_.assembly.find("bar.") == std::string::npos &&
                                isRight(whole, {.width = 32});
    if (!rightInOneWarp && !differs(staggered) && !differs(trial_.run(whole))) return std::nullopt;
    if (std::optional<Finding> finding = wrongBlockSize(whole, 64)) return finding;
    if (kernel_.usesSharedMemory) {
      return Finding{
          "missing-barrier",
          "its result depends on which warp gets ahead, so a barrier is missing. A tile "
          "needs __syncthreads() after it is written, and again before it is overwritten",
          Finding::wrong};
    }
    return Finding{"data-race",
                   "its results differ between runs, so it has a data race. Look for an "
                   "acceleration that more than one thread writes",
                   Finding::wrong};
  }

  // A tile of a fixed size, with a block size that the file does not set.
  [[nodiscard]] std::optional<Finding> wrongBlockSize(const TrialCase& whole, int least) const {
    if (!onGpu_ || kernel_.shape.blockSize > 0 || kernel_.shape.sharedBytesPerThread > 0)
      return std::nullopt;
    for (int width = least; width <= kernel_.largestBlock; width *= 2) {
      try {
        if (width == trial_.usualWidth() ||
            !isRight(whole, {.width = width, .staggered = true, .limitSeconds = 10}))
          continue;
      } catch (const HarmFound&) {
        return std::nullopt;
      }
      return Finding{"wrong-block-size",
                     fmt::format("it is right only in blocks of {0} threads, and was launched with "
                                 "{1}. Write: constexpr int blockSize = {0};",
                                 width, trial_.usualWidth()),
                     Finding::wrong};
    }
    return std::nullopt;
  }

  [[nodiscard]] Finding mistakeInSum(const TrialCase& whole, const TrialResult& result) const {
    const auto wrong = [](std::string_view mistake, std::string text) {
      return Finding{mistake, std::move(text), Finding::wrong};
    };
    if (result.errors.wrongOnesAreZero) return unwritten(result.errors, wholeCount_);
    std::vector<Vec4f> turned = result.accelerations;
    for (Vec4f& each : turned) each = extend(-1.0F * each.xyz());
    if (!whole.errorsOf(turned).wrong())
      return wrong("wrong-sign", "its bodies repel. The offset is the source minus the target");
    for (const int source : {0, wholeCount_ - 1}) {
      if (whole.errorsOf(whole.withSource(result.accelerations, source)).wrong()) continue;
      return wrong("off-by-one", fmt::format("it leaves out the {} body. Check the loop's bounds",
                                             source == 0 ? "first" : "last"));
    }
    if (isRight(caseOf(wholeCount_, TrialCase::usualSoftening, TrialCase::Masses::allOne))) {
      return wrong("wrong-mass",
                   "it is right only if all masses are 1, so it uses the wrong mass. An "
                   "acceleration has the source's mass in it, once, and not the target's");
    }
    if (isRight(caseOf(wholeCount_, 1e-6))) return wrongSoftening();
    if (std::optional<Finding> finding = wrongBlockSize(whole, 32)) return *finding;
    return wrong("wrong-forces",
                 fmt::format("its forces are off by {:.2g} times their size. A sum starts at zero, "
                             "and each source adds m d / (|d|^2 + "
                             "softeningSquared)^1.5, where d points from the target to the source",
                             result.errors.overall));
  }

  static Finding wrongSoftening() {
    return {"wrong-softening",
            "it does not follow the softening. Add softeningSquared, as it is, to the squared "
            "distance",
            Finding::wrong};
  }

  static Finding unwritten(const TrialErrors& errors, int count) {
    return {"unwritten",
            errors.lastWrong - errors.firstWrong + 1 == count
                ? "it leaves accelerations at zero, from the first body to the last"
                : fmt::format("it leaves accelerations at zero, from body {} to body {} of {}",
                              errors.firstWrong, errors.lastWrong, count),
            Finding::wrong};
  }

  // Of a kernel that is right on whole tiles.
  [[nodiscard]] Finding mistakeAtEnd(const TrialErrors& errors, int count) const {
    if (errors.wrongOnesAreZero && count > bodiesInBlock_ && errors.firstWrong > 0)
      return unwritten(errors, count);
    const std::string where =
        fmt::format("it is right on {} bodies and wrong on {}", wholeCount_, count);
    const int lastBlock = (count - 1) / bodiesInBlock_ * bodiesInBlock_;
    if (kernel_.usesSharedMemory && lastBlock > 0 && errors.firstWrong >= lastBlock) {
      return {"early-return",
              where +
                  ", in the last block alone. A thread past the last body must not return "
                  "early: it still has to load its part of each tile, and reach the barriers",
              Finding::wrong};
    }
    return {"last-tile",
            where +
                ", so it drops the last tile or fills it wrongly. That tile is only partly "
                "full: shorten it, or pad it with bodies of no mass",
            Finding::wrong};
  }

  [[nodiscard]] Finding causeOfNan(const TrialCase& bodies) const {
    if (trial_.run(bodies, {.zeroMargins = true}).errors.finite) {
      return {"read-past-end",
              fmt::format("it reads past the end of the {} bodies. Load only while the index is "
                          "below the count, in the last tile too",
                          bodies.count()),
              Finding::harmful};
    }
    return {"nan",
            "it gives NaN or infinity. A body meets itself at a distance of 0, so add "
            "softeningSquared before you divide, and start each sum at zero",
            Finding::harmful};
  }

  const KernelTrial& trial_;
  const UserKernel& kernel_;
  bool onGpu_;
  int bodiesInBlock_;
  int wholeCount_;
};

}  // namespace

Verdict judgeKernel(const KernelTrial& trial, const UserKernel& kernel) {
  Verdict verdict;
  try {
    Judge(trial, kernel).judge(verdict);
  } catch (const HarmFound& harm) {
    verdict.findings = {harm.finding};
  }
  return verdict;
}

}  // namespace lockstep
