#include "sim/constraints/sizing.hpp"

#include <fmt/core.h>

#include "sim/core/dense_matrix.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {
namespace {

// So that the number of rows, three for each contact, fits in an int.
constexpr std::int64_t maxContacts = 1 << 29;

double bytesPerContact(Precision precision) {
  constexpr double realsPerContact = 89;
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

// An accelerated iteration costs more than a plain one, and a large pile of similar spheres gains
// little from it in a short solve. Without it a stack of boxes would sway, and a heavy body would
// sink into a light one.
std::string_view chooseSolver(const Workload& workload, int iterations) {
  const bool largePile = workload.bodies - workload.fixed > 2000 && workload.onlyLikeSpheres;
  return largePile && iterations < 100 ? "sor-colored" : "accelerated";
}

}  // namespace lockstep
