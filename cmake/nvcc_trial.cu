// The headers in which a toolkit and a newer g++ or C library are known to disagree.
#include <chrono>
#include <cmath>
#include <functional>
#include <memory>

__global__ void root(float* x) { *x = std::sqrt(*x); }

int main() { root<<<1, 1>>>(nullptr); }
