#include "sim/contact/sizing.hpp"

#include <fmt/core.h>

#include "sim/core/dense_matrix.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {
namespace {

// Three rows a contact must be counted in an int.
constexpr std::int64_t maxContacts = 1 << 29;

double bytesPerContact(Precision precision) {
  constexpr double realsPerContact = 92;
  return realsPerContact * (precision == Precision::float32 ? sizeof(float) : sizeof(double));
}

}  // namespace

int contactCapacityFor(int bodies, std::int64_t contacts) {
  if (contacts > maxContacts)
    throw InputError(fmt::format("the contacts are past the limit of {}", maxContacts));
  const std::int64_t wanted = std::max(contacts + contacts / 4, std::int64_t{3} * bodies);
  return static_cast<int>(std::min(wanted + 4, maxContacts));
}

int mostContactsIn(double bytes, Precision precision) {
  return static_cast<int>(std::min<double>(bytes / bytesPerContact(precision), maxContacts));
}

void requireContactMemory(int capacity, Precision precision, double available) {
  requireMemory(fmt::format("room for at least {} contacts", capacity),
                capacity * bytesPerContact(precision), "this back end", available);
}

void requireMatrixMemory(int capacity, Precision precision, double available) {
  requireMemory(fmt::format("a dense solver's matrix for up to {} contacts", capacity),
                precision == Precision::float32 ? DenseMatrix<float>::bytesFor(capacity)
                                                : DenseMatrix<double>::bytesFor(capacity),
                "this back end", available);
}

// An accelerated iteration costs more than twice a plain one. A heap of like spheres does without,
// but a stack of boxes would sway, and a light body would give way under a heavy one.
std::string_view chooseSolver(const Workload& workload) {
  return workload.bodies - workload.fixed > 2000 && workload.onlyLikeSpheres ? "sor-colored"
                                                                             : "accelerated";
}

}  // namespace lockstep
