// A bad access on a GPU does not stay within its process: it can stop OpenGL in every other one,
// and so freeze the window. A kernel therefore first runs in a form that checks each address before
// it uses it.
#pragma once

#include <string>

namespace lockstep {

// The PTX with those checks. It has the variables that protocol.hpp names. Only the first and last
// 32 blocks run, so that the time grows no faster than the count of bodies. Functions that the
// compiler did not inline are not checked.
std::string guardedPtx(const std::string& ptx);

}  // namespace lockstep
