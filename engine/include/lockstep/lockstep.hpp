// All of Lockstep's library. docs/library.md has an example.
#pragma once

#include "lockstep/edit.hpp"
#include "lockstep/errors.hpp"
#include "lockstep/measures.hpp"
#include "lockstep/scene.hpp"
#include "lockstep/simulation.hpp"
