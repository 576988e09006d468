#include "app/gui/lessons/lessons.hpp"

namespace lockstep::gui {
namespace {

Action set(const char* option, const char* value) { return command::Change{option, value}; }

Actions scene(const char* name, std::initializer_list<Action> then) {
  Actions actions{command::Open{name, false}, ShowRecording{}, ViewAction::resume};
  actions.insert(actions.end(), then);
  return actions;
}

Action source(Axis axis, std::string_view name, std::string_view backend = "cuda") {
  return ShowSource{findSource(axis, backend, name)};
}

Action recorded(std::string_view part) { return ShowRecording{Panel::compare, part}; }

Actions comparing(const char* option) { return {Panel::compare, command::Compare{option}}; }

constexpr std::string_view recordedKernels = "gravity kernels, cuda, 16384, single";

Actions cubeWith(bool gpu, const char* kernel) {
  if (!gpu) return {source(Axis::kernel, kernel)};
  return scene("cube", {set("bodies", "16384"), set("kernel", kernel), Panel::kernel,
                        source(Axis::kernel, kernel)});
}

Lesson tiling(bool gpu) {
  return {
      {"Memory layout and tiling", "Where a kernel's loads come from, and what that costs."},
      {{cubeWith(gpu, "naive"),
        "In naive, every thread loads every source from global memory, field by field. In tiled, a "
        "block of 128 threads loads each source once, into shared memory.",
        "That is 128 times fewer loads for each thread. How much faster is tiled?",
        {"Not faster", "A few times at most", "About 100 times"},
        1,
        gpu ? comparing("kernel") : Actions{recorded(recordedKernels)},
        "Compare the bars of naive and tiled. A warp's threads all ask for the same source, so the "
        "caches already served most of naive's loads. soa gains about as much by its layout alone: "
        "one wide load fetches four sources."},
       {{source(Axis::kernel, "unrolled")},
        "unrolled is tiled, with the loop over a tile unrolled. It loads and computes exactly the "
        "same.",
        "Is it faster than tiled?",
        {"Yes, clearly", "No, the work is the same"},
        0,
        {Panel::compare},
        "Counting and branching take instructions too. And an unrolled loop can start the next "
        "loads while it waits for the last. To try this yourself, choose New kernel above the "
        "code."},
       {scene("cube", {set("bodies", "4096"), set("kernel", "openmp"),
                       source(Axis::kernel, "simd", "cpu")}),
        "Now the CPU. openmp reads an array of structs. simd keeps an array for each coordinate, "
        "so "
        "that one instruction serves several bodies, and it computes each pair once.",
        "Both use all cores. How much faster is simd?",
        {"By a few percent", "Several times"},
        1,
        {Panel::compare, command::Compare{"kernel"}},
        "A vector has four to sixteen lanes, and the layout decides whether they can be filled."}}};
}

Lesson occupancy(bool gpu) {
  return {
      {"Occupancy", "How many threads a GPU needs, and when more do not help."},
      {{cubeWith(gpu, "tiled"),
        "A GPU runs threads in warps of 32. While one warp waits, it runs another. Occupancy is "
        "the "
        "share of its room for warps that a kernel can fill.",
        "What happens to tiled in blocks of 8 threads?",
        {"It gets faster: more blocks", "It gets slower"},
        1,
        gpu ? comparing("block-size") : Actions{recorded("gravity block-sizes")},
        "A block of 8 still takes a whole warp, so three lanes in four stay idle. Very large "
        "blocks "
        "can lose too, when there are fewer of them than multiprocessors."},
       {{source(Axis::kernel, "symmetric")},
        "symmetric keeps many bodies in each thread's registers. A multiprocessor has only so many "
        "registers, so few of its threads fit: its occupancy is far below that of naive.",
        "Which of the two is faster?",
        {"naive, with its high occupancy", "symmetric"},
        1,
        gpu ? comparing("kernel") : Actions{recorded(recordedKernels)},
        "Point at a bar for its occupancy. Other warps are one way to have work ready. Independent "
        "sums within a thread are another, and registers are the fastest memory that there is."}}};
}

Lesson tensorCores(bool gpu) {
  const Actions setUp = gpu ? scene("cube", {set("bodies", "100000"), set("kernel", "tensor"),
                                             source(Axis::kernel, "tensor")})
                            : Actions{source(Axis::kernel, "tensor")};
  return {
      {"Tensor cores", "Gravity as matrix products, and how 11 bits can be enough."},
      {{setUp,
        "symmetric spends 17 instructions on a pair. tensor gets the squared distances and the "
        "sums "
        "of the forces from matrix products. A pair is left with a square root and three other "
        "instructions, and the products add about as many again.",
        "How much faster is tensor, with 100,000 bodies on an H200?",
        {"Under twice as fast", "About four times", "About sixteen times"},
        0,
        gpu ? comparing("kernel") : Actions{recorded("gravity kernels, cuda, 100000, single")},
        "Another limit takes over. A multiprocessor has 128 lanes that multiply, but only 16 that "
        "take square roots. tensor also has to sort the bodies, so it loses when they are few."},
       {{},
        "A tensor core multiplies numbers of 11 bits. Each pair's weight, 1/r\u00b3, is rounded to "
        "that, which is an error of about 2e-4.",
        "How large is the error of tensor's forces?",
        {"About 2e-4", "About 1e-5", "Under 1e-6"},
        2,
        {Panel::compare},
        "Point at its bar. Only a weight's difference from that at its group's centre is rounded, "
        "and the errors of many pairs average out. Near pairs, and any that stand out, are left to "
        "ordinary arithmetic."}}};
}

Lesson waiting(bool gpu) {
  const auto timeline = [&](const char* sync) {
    return gpu ? Actions{set("sync", sync), source(Axis::sync, sync)}
               : Actions{ShowRecording{Panel::timeline, sync}, source(Axis::sync, sync)};
  };
  Actions first = gpu ? scene("cube", {set("bodies", "1024"), set("kernel", "auto"),
                                       set("substeps", "20"), Panel::timeline})
                      : Actions{};
  for (Action& action : timeline("device")) first.push_back(std::move(action));
  return {
      {"Who waits for whom", "The host, the streams, and the gaps between kernels."},
      {{first,
        "Under the device strategy, the host waits for the GPU after every stage. Click steps "
        "above "
        "the timeline. The host's waits are red, and the streams are idle between their kernels.",
        "Under event, streams wait for each other and the host does not. What changes?",
        {"The kernels get shorter", "The gaps get shorter", "The result"},
        1,
        timeline("event"),
        "The kernels are the same, and so is every bit of the result. The host now queues work "
        "ahead, so the GPU no longer waits for it to wake."},
       {{},
        "Each launch still costs the host some microseconds. graph records a frame's launches "
        "once, "
        "and replays them with one call.",
        "When does that matter most?",
        {"With few bodies", "With millions of bodies"},
        0,
        timeline("graph"),
        "A launch costs the same however long its kernel runs. Beside a kernel of a millisecond it "
        "is nothing, and beside one of five microseconds it is most of the time."}}};
}

Lesson dataRace(bool gpu) {
  const std::string_view backend = gpu ? "cuda" : "cpu";
  Actions setUp = gpu ? scene("planets", {set("kernel", "tiled")})
                      : scene("plummer", {set("bodies", "2048"), set("kernel", "openmp"),
                                          set("threads", "4"), set("twin", "on")});
  setUp.insert(setUp.end(), {Panel::race, source(Axis::kernel, racyKernel, backend)});
  return {
      {"The data race and its cures", "Two runs from one state that do not agree."},
      {{setUp,
        "Two copies run from the same state, and agree in every bit. The racy kernel takes a whole "
        "step at once, and writes each new position into the array that it reads.",
        "Will two copies of racy agree?",
        {"Yes: it is the same code", "No"},
        1,
        {set("kernel", "racy")},
        "Some bodies are read before they have moved, and others after. Which ones depends on how "
        "the threads are scheduled, and that differs each time."},
       {{},
        "The race is between one thread's write and another's read.",
        "Which of these gives every body the right force?",
        {"Making each write atomic", "Writing to a second array", "Running on one thread"},
        1,
        {set("kernel", "pingpong")},
        "With two arrays, nobody writes what another reads. A barrier between all the writes and "
        "all "
        "the reads works too: try the other cures in the tab. Atomic writes would still come in "
        "any "
        "order, and one thread would be wrong in the same way each time."}}};
}

Lesson reductions() {
  return {
      {"Reductions", "Adding up millions of numbers in parallel."},
      {{{source(Axis::reduce, "shared")},
        "A scene has too few numbers to time a sum, so this lesson shows a recording. global adds "
        "pairs in global memory. shared does the same in shared memory. shuffle lets each thread "
        "add "
        "many values first.",
        "On a large array, what limits the best of them?",
        {"The additions", "The barriers", "Reading the array"},
        2,
        {recorded("reduce sums, cuda, 16777216, single")},
        "A sum makes one addition for each load, so memory is the limit. shuffle, grid and "
        "NVIDIA's "
        "cub all come near it, and so tie."},
       {{source(Axis::reduce, "global")},
        "global adds each block's sum to the total with an atomic addition.",
        "Is its result the same in every run?",
        {"Yes: no addition is lost", "Not always, in the last bits"},
        1,
        {},
        "The blocks end in any order, and a floating-point sum depends on its order. The other "
        "reductions fix the order, and so repeat."}}};
}

Lesson solvers(bool gpu) {
  const std::string_view backend = gpu ? "cuda" : "cpu";
  return {
      {"Jacobi against Gauss-Seidel", "Fewer iterations, or iterations that run in parallel."},
      {{scene("pyramid", {Panel::solver, source(Axis::solver, "jor", backend)}),
        "Each step solves for the forces between these boxes. jor, Jacobi's method, updates all "
        "contacts at once from the old values. sor, Gauss-Seidel's, updates one after another, "
        "each "
        "from the newest.",
        "Which gains more from one iteration?",
        {"jor", "sor", "They do the same"},
        1,
        {command::CompareSolvers{false}},
        "Point at a solver for its iterations and its residual. Under sor a force can cross the "
        "whole stack in one sweep. Under jor it moves one contact, and the steps must be smaller. "
        "Both use a dense matrix, and get few iterations in this time. The plot shows the gap "
        "best for their sparse forms, jor-sparse and sor-colored."},
       {{source(Axis::solver, "sor-colored", backend)},
        "sor is serial by nature. sor-colored sorts the contacts into colours, and updates all of "
        "one colour at once.",
        "Why is that no data race?",
        {"It uses atomic additions", "Its threads share no body"},
        1,
        {},
        "One thread takes the few contacts between two bodies. No other thread of that colour "
        "touches them, and a barrier follows each colour. So it is a true Gauss-Seidel sweep, in "
        "another order. The plot shows each residual against "
        "time."}}};
}

std::vector<Lesson> allLessons(bool gpu) {
  return {tiling(gpu),  occupancy(gpu), waiting(gpu),    dataRace(gpu),
          reductions(), solvers(gpu),   tensorCores(gpu)};
}

}  // namespace

const std::vector<Lesson>& lessons(bool withGpu) {
  static const std::array both{allLessons(false), allLessons(true)};
  return both.at(withGpu ? 1 : 0);
}

}  // namespace lockstep::gui
