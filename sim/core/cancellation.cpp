#include "sim/core/cancellation.hpp"

#include <utility>

namespace lockstep {
namespace {

const CancellationScope*& innermostScope() {
  static thread_local const CancellationScope* scope = nullptr;
  return scope;
}

}  // namespace

CancellationScope::CancellationScope(std::function<bool()> wanted, std::function<bool()> overdue)
    : wanted_(std::move(wanted)),
      overdue_(std::move(overdue)),
      outer_(std::exchange(innermostScope(), this)) {}

CancellationScope::~CancellationScope() { innermostScope() = outer_; }

Cancellation::Cancellation() : scope_(innermostScope()) {}

}  // namespace lockstep
