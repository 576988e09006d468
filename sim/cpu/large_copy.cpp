#include "sim/cpu/large_copy.hpp"

namespace lockstep {
namespace {

constexpr std::int64_t pieces = 256;

// 256 MB each way, or less on a small machine.
std::int64_t fittingElements() {
  const auto fitting = static_cast<std::int64_t>(HostExecutor::availableMemory() / 32);
  return roundUp(std::clamp(fitting, pieces, std::int64_t{1} << 25), pieces);
}

}  // namespace

// The thread that will copy a page also touches it first, which puts it in that thread's memory.
LargeCopy::LargeCopy(int threads)
    : executor_(threads), elements_(fittingElements()), source_(elements_), target_(elements_) {
  executor_.forEach(elements_, [&](std::int64_t i) {
    source_.data()[i] = static_cast<double>(i);
    target_.data()[i] = -1;
  });
}

double LargeCopy::run() {
  const std::int64_t length = elements_ / pieces;
  executor_.forEach(pieces, [&](std::int64_t piece) {
    std::copy_n(source_.data() + piece * length, length, target_.data() + piece * length);
  });
  return 2.0 * static_cast<double>(elements_) * sizeof(double);
}

bool LargeCopy::arrived() const {
  return std::equal(source_.data(), source_.data() + elements_, target_.data());
}

}  // namespace lockstep
