// Every metric that a benchmark can report. Scripts rely on the keys, so keys must never change.
#pragma once

#include <string_view>

namespace lockstep::bench {

struct Metric {
  enum Style { plain, percent, scientific, billions, times };
  enum Role {
    finding,
    setting,  // identifies the row
    detail    // left out of the printed table
  };

  std::string_view key;
  std::string_view heading;
  std::string_view meaning;
  Style style = plain;
  Role role = finding;
};

namespace metric {

// clang-format off
using enum Metric::Style;
using enum Metric::Role;

inline constexpr Metric size{"size", "size", "Bodies, contacts or elements."};
inline constexpr Metric medianMs{"median_ms", "ms", "The median of the samples, after a warm-up."};
inline constexpr Metric spread{"spread", "spread", "The range of the samples, over their median.", percent};

inline constexpr Metric threads{"threads", "threads", "CPU threads.", plain, setting};
inline constexpr Metric streams{"streams", "streams", "CUDA streams.", plain, setting};
inline constexpr Metric threadsPerBlock{"threads_per_block", "block", "Threads in a block.", plain, setting};
inline constexpr Metric theta{"theta", "theta", "The tree's opening angle.", plain, setting};
inline constexpr Metric scene{"scene", "scene", "The built-in scene.", plain, setting};
inline constexpr Metric tolerance{"tolerance", "tol", "The residual to be reached.", scientific, setting};
inline constexpr Metric dt{"dt", "dt", "The step, or the longest one.", plain, setting};
inline constexpr Metric eta{"eta", "eta", "The accuracy that sets each body's step.", plain, setting};
inline constexpr Metric inBinaries{"in_binaries", "binaries", "The share of the stars that start in hard binaries.", percent, setting};

inline constexpr Metric kernel{"kernel", "kernel", "The force kernel."};
inline constexpr Metric sync{"sync", "sync", "The sync strategy.", plain, detail};
inline constexpr Metric blockSize{"block_size", "block", "Threads in a block.", plain, detail};
inline constexpr Metric pickedByAuto{"auto", "auto", "Whether auto picks this variant.", plain, detail};
inline constexpr Metric repeatable{"repeatable", "repeats", "Whether two runs gave the same bits.", plain, detail};
inline constexpr Metric forceError{"force_error", "error", "Of about 256 bodies' forces, against sums in double, in the L2 norm.", scientific};
inline constexpr Metric medianError{"median_error", "median error", "Of about 2,048 bodies' forces, each relative to its sum in double.", scientific};
inline constexpr Metric error99{"error_99", "99th percentile", "The 99th percentile of the same relative errors.", scientific};
inline constexpr Metric bytesPerBody{"bytes_per_body", "B/body", "The growth of the back end's memory in use, diagnostics included."};
inline constexpr Metric error{"relative_error", "error", "Against a separate computation, in the L2 norm.", scientific};
inline constexpr Metric ulpError{"ulp_error", "ulp", "The largest error, in units in the last place of the largest value."};

inline constexpr Metric energyError{"energy_error", "energy error", "Relative, and the largest of those that were measured.", scientific};
inline constexpr Metric stepMs{"step_ms", "ms a step", "The time, over the number of steps of dt."};
inline constexpr Metric overSingles{"time_over_singles", "x singles", "Its time over that of as many single stars.", times};
inline constexpr Metric overShared{"speedup_over_shared", "x shared", "Speed-up over shared steps at the same energy error, interpolated between their rows.", times};
inline constexpr Metric largestMiss{"largest_miss", "miss", "In au, from where adaptive takes a body.", scientific};

inline constexpr Metric stepAloneMs{"step_alone_ms", "step alone", "The median time of a step with no edit before it."};
inline constexpr Metric reloadMs{"reload_ms", "reload ms", "The same edit and step, by loading all bodies anew. One sample."};
inline constexpr Metric solutionMs{"solution_ms", "20 steps ms", "Time to solution: loading the bodies, 20 steps, and downloading them."};
inline constexpr Metric interactions{"interactions_per_second", "G inter./s", "The square of the body count, over the time of a step.", billions};
inline constexpr Metric flops{"flops_per_second", "GFLOP/s", "Operations a second. An interaction is 20, or 13.5 where a pair is computed once.", billions};
inline constexpr Metric shareOfPeak{"share_of_peak", "of peak", "The share of the hardware's peak, as this run measured it.", percent};
inline constexpr Metric overSerial{"speedup_over_serial", "x serial", "Speed-up over serial, where that ran at this size.", times};
inline constexpr Metric overOpenmp{"speedup_over_openmp", "x openmp", "Speed-up over openmp, where that ran at this size.", times};
inline constexpr Metric exponent{"exponent", "N^", "The power of N that fits this kernel's three largest sizes."};
inline constexpr Metric intensity{"arithmetic_intensity", "FLOP/B", "Operations for each byte moved, both counted from the kernel's loops."};
inline constexpr Metric occupancy{"occupancy", "occup.", "The share of the GPU's threads that this kernel's resources allow at once.", percent};
inline constexpr Metric registers{"registers", "registers", "Registers that each thread uses.", plain, detail};
inline constexpr Metric copyShare{"copy_share", "copies", "The share of a step that goes to copies between host and GPU.", percent};

inline constexpr Metric leadingStall{"leading_stall", "stall", "The commonest reason for a warp not to issue, as Nsight Compute names it."};
inline constexpr Metric stallShare{"stall_share", "of stalls", "That reason's share of all stalls.", percent};
inline constexpr Metric limit{"limit", "limit", "What the counters show to limit the kernel.", plain, detail};

inline constexpr Metric speedUp{"speedup", "speed-up", "Over the first row of its kind.", times};
inline constexpr Metric efficiency{"efficiency", "efficiency", "Work a second for each thread, over that of one thread.", percent};
inline constexpr Metric serialFraction{"serial_fraction", "Amdahl", "The serial fraction that fits this kernel's times.", percent};
inline constexpr Metric bandwidth{"bytes_per_second", "GB/s", "The fewest bytes that the work must read and write, over its time.", billions};
inline constexpr Metric cycles{"cycles", "cycles", "In user space, for one force computation.", scientific};
inline constexpr Metric instructions{"instructions", "instructions", "Instructions, from the processor's own counters.", scientific};
inline constexpr Metric cacheMisses{"cache_misses", "cache misses", "Of the last level, likewise.", scientific};
inline constexpr Metric tlbMisses{"tlb_misses", "TLB misses", "Of loads, likewise.", scientific};
inline constexpr Metric branchMisses{"branch_misses", "branch misses", "Mispredictions, likewise.", scientific};

inline constexpr Metric blocks{"blocks", "blocks", "That the kernel's work is cut into."};
inline constexpr Metric residentBlocks{"resident_blocks", "fit", "The blocks that the GPU holds at once."};
inline constexpr Metric partedShare{"share_parted", "parted", "How often two copies differed.", percent};
inline constexpr Metric wrongShare{"share_wrong", "wrong", "How often a copy differed from the result of tiled, or on the CPU of openmp.", percent};
inline constexpr Metric bodiesDiffering{"bodies_differing", "bodies", "Between two copies, in the worst pair."};
inline constexpr Metric largestDifference{"largest_difference", "distance", "Between a body and its copy, in the worst pair.", scientific};

inline constexpr Metric overCub{"speedup_over_cub", "x CUB", "Speed-up over CUB in this run.", times};
inline constexpr Metric overCublas{"speedup_over_cublas", "x cuBLAS", "Speed-up over cuBLAS in this run.", times};

inline constexpr Metric problems{"problems", "problems", "Seeded random problems of this size.", plain, detail};
inline constexpr Metric iterations{"iterations", "iterations", "That each solve took.", plain, detail};
inline constexpr Metric overReplica{"speedup_over_replica", "x replica", "Speed-up of an iteration over the same solver on one core.", times};
inline constexpr Metric overSorColored{"speedup_over_sor_colored", "x sor-colored", "Speed-up over sor-colored, where that reached the same residual.", times};
inline constexpr Metric uploadMs{"upload_ms", "in ms", "Copying the problem in."};
inline constexpr Metric setupMs{"setup_ms", "setup ms", "A solve of no iterations: step sizes, the matrix and one residual."};
inline constexpr Metric downloadMs{"download_ms", "out ms", "Copying the percussions out."};
inline constexpr Metric breakEven{"break_even_iterations", "break-even", "From which the GPU, with copies and setup, beats the replica."};
inline constexpr Metric residual{"residual", "residual", "After the last iteration, of the worst problem.", scientific};

inline constexpr Metric contacts{"contacts", "contacts", "Of the last step."};
inline constexpr Metric stepIterations{"step_iterations", "iterations", "That the last step took."};
inline constexpr Metric innerSteps{"inner_steps", "inner", "That the last step was divided into."};
inline constexpr Metric startMs{"start_ms", "start ms", "Making the bodies and loading them. One sample."};
inline constexpr Metric megabytes{"megabytes", "MB", "The growth of the memory in use, from before the world was loaded."};
inline constexpr Metric overPlain{"time_over_plain", "x plain", "Its time over that of the scene above, which lacks its rolling friction or mesh.", times};
inline constexpr Metric penetration{"max_penetration", "overlap", "The deepest of the last step, over the smaller radius.", percent};
inline constexpr Metric weightCarried{"weight_carried", "on walls", "The walls' upward force in the last step, over the weight.", percent};
inline constexpr Metric speed{"rms_speed", "m/s", "The speed at which the mass would have the kinetic energy.", scientific};
inline constexpr Metric solidFraction{"solid_fraction", "solid", "The share of the space that spheres fill, away from the walls and the top."};
inline constexpr Metric hole{"hole", "hole", "Its width, in mean diameters.", plain, setting};
inline constexpr Metric depth{"depth", "depth", "Of the fill, in mean diameters.", plain, setting};
inline constexpr Metric flow{"flow", "spheres/s", "Through the hole, from 1 to 5 s."};
inline constexpr Metric beverlooK{"beverloo_k", "k", "Of the curve C (D \u2212 k d)^2.5 that fits all the flows."};
inline constexpr Metric overBeverloo{"flow_over_fit", "of fit", "The flow, over that curve's.", percent};

inline constexpr Metric picture{"picture", "picture", "Its width and height in pixels.", plain, setting};
inline constexpr Metric covered{"covered", "covered", "The share of the pixels that show a sphere, or that the stars brighten by 8 of 255.", percent};
inline constexpr Metric agreeing{"agreeing", "as expected", "The share of the places looked at that show what they should.", percent};

inline constexpr Metric cost{"cost", "cost", "The time that the instruments add, over the time without them.", percent};

inline constexpr Metric earlierMs{"earlier_ms", "earlier ms", "The median in the results that this run is compared against."};
inline constexpr Metric verdict{"verdict", "now", "Faster, slower, or a tie within the noise of the two runs and at least 3%; unreliable if either time is."};
// clang-format on

}  // namespace metric
}  // namespace lockstep::bench
