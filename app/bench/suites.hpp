// The benchmark suites, one per source file.
#pragma once

#include <array>

#include "app/bench/runner.hpp"

namespace lockstep::bench {

void runGravity(Runner& runner);
void runTree(Runner& runner);
void runBlocks(Runner& runner);
void runStars(Runner& runner);
void runPlanets(Runner& runner);
void runScaling(Runner& runner);
void runSync(Runner& runner);
void runRace(Runner& runner);
void runReduce(Runner& runner);
void runProx(Runner& runner);
void runGrains(Runner& runner);
void runSolids(Runner& runner);
void runMachines(Runner& runner);
void runConvergence(Runner& runner);
void runLinalg(Runner& runner);
void runTransfer(Runner& runner);
void runRender(Runner& runner);
void runInstruments(Runner& runner);
void runEdits(Runner& runner);
void runCounters(Runner& runner);

struct SuiteRow {
  Variant variant;
  void (*run)(Runner& runner);
};

inline constexpr std::array<SuiteRow, 20> suiteTable{{
    {{"gravity", "Every force kernel over the number of bodies."}, runGravity},
    {{"tree", "The tree's error against its time."}, runTree},
    {{"blocks", "Block steps against shared ones, under the tree."}, runBlocks},
    {{"stars", "A time unit of a cluster of real stars."}, runStars},
    {{"planets", "The giant planets for ages, and many asteroids."}, runPlanets},
    {{"scaling", "The CPU over threads and vector lanes."}, runScaling},
    {{"sync", "Each strategy over bodies and streams."}, runSync},
    {{"race", "How often and how far racy goes wrong, and its cures."}, runRace},
    {{"reduce", "Each parallel sum, and managed memory."}, runReduce},
    {{"prox", "Each contact solver, against its serial replica."}, runProx},
    {{"grains", "Whole steps of a pile, a packing and a silo."}, runGrains},
    {{"solids", "The start and the steps of whole scenes of solids, in motion."}, runSolids},
    {{"machines", "What hulls, rolling friction and meshes cost."}, runMachines},
    {{"convergence", "How soon each sparse solver reaches a residual."}, runConvergence},
    {{"linalg", "Matrix kernels, beside cuBLAS."}, runLinalg},
    {{"transfer", "Interop against copy."}, runTransfer},
    {{"render", "Whole pictures of stars and of spheres."}, runRender},
    {{"instruments", "What the measuring costs."}, runInstruments},
    {{"edits", "Changing, adding and removing a body in place."}, runEdits},
    // Last, so that the profiler cannot disturb another suite's times.
    {{"counters", "The GPU's hardware counters for each force kernel."}, runCounters},
}};

}  // namespace lockstep::bench
