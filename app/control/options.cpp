#include "app/control/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/control/look_values.hpp"
#include "app/control/option_units.hpp"
#include "app/control/option_values.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

using Text = std::string_view;

constexpr std::array<Variant, 3> backends{{
    {automatic, "The GPU where there is one, or else the CPU."},
    {"cuda", "An NVIDIA GPU."},
    {"cpu", "The processor's cores, through OpenMP."},
}};
constexpr std::array<Variant, 3> transfers{{
    {automatic, "Interop where it works, or else a copy."},
    {"interop", "A CUDA kernel writes positions straight into the mapped OpenGL buffer."},
    {"copy", "Positions go to OpenGL through host memory."},
}};
constexpr std::array<Variant, 12> blockSizes{{
    {automatic, "The size that the kernel was tuned for."},
    {"1", "One thread: 31 lanes of each warp stay idle."},
    {"2", "A sixteenth of a warp."},
    {"4", "An eighth of a warp."},
    {"8", "A quarter of a warp."},
    {"16", "Half a warp."},
    {"32", "One warp."},
    {"64", "2 warps."},
    {"128", "4 warps."},
    {"256", "8 warps."},
    {"512", "16 warps."},
    {"1024", "32 warps, the most that CUDA allows."},
}};
// These four are in the order of their enumerations.
constexpr std::array<Variant, 2> precisions{{
    {"single", "32-bit floats: about 7 digits, and the fastest."},
    {"double", "64-bit floats: about 16 digits. Most desktop GPUs are far slower at them."},
}};
constexpr std::array<Variant, 3> integrators{{
    {"leapfrog", "Kick, drift, kick: second order, and reversible."},
    {"euler", "Semi-implicit Euler: first order, for the same one force pass a step."},
    {"adaptive", "Order 15, in double on the CPU, with as many inner steps as each step needs."},
}};
constexpr std::array<Variant, 2> softeningLaws{{
    {"plummer", "Every body is a Plummer sphere, so gravity is a little weak at any distance."},
    {"spline", "The cubic spline of Gadget and PKDGRAV: exactly Newton's beyond 2.8 lengths."},
}};

constexpr std::array<Variant, 8> panels{{
    {"frames", "Each frame's time by stage, and how right the run is."},
    {"timeline", "What the host, each CUDA stream and OpenGL did when."},
    {"table", "The times of every configuration that has been tried."},
    {"compare", "Every value of one option, timed and checked from the same state."},
    {"kernel", "The force kernel's resources, and its place on the roofline."},
    {"race", "Two copies of the run, parted by a data race, and its cures."},
    {"solver", "The contact solver's residual, and a race of all solvers."},
    {"physics", "Energy, momenta, the virial ratio and the Lagrangian radii, over time."},
}};
constexpr std::array<Variant, 3> overlays{{
    {"bodies", "The bodies themselves."},
    {"forces", "Force chains: each contact's normal force, as a bar."},
    {"contacts", "Each contact point, marked open, sticking or sliding."},
}};
constexpr std::array<Variant, 4> colorings{{
    {"component", "Stars by what they are and where they belong; solids by material or layer."},
    {"speed", "Speed, on a linear scale."},
    {"acceleration", "The pull of all other bodies, on a logarithmic scale."},
    {"mass", "Mass, on a logarithmic scale."},
}};
constexpr std::array<Variant, 3> colorMaps{{
    {"heat", "From violet through red to pale yellow."},
    {"sea", "From deep blue through green to pale yellow."},
    {"grey", "Lightness alone, as it would print."},
}};
constexpr std::array<Variant, 8> cutSides{{
    {"off", "Every body is drawn."},
    {"near", "Takes away the side that faces the camera, and turns with it."},
    {"x", "Takes away the side of high x."},
    {"y", "Takes away the side of high y."},
    {"z", "Takes away the top."},
    {"-x", "Takes away the side of low x."},
    {"-y", "Takes away the side of low y."},
    {"-z", "Takes away the bottom."},
}};
constexpr std::array<Variant, 4> videoFormats{{
    {"mp4", "H.264, which plays everywhere."},
    {"webm", "VP9, for web pages."},
    {"gif", "256 colours, for short loops."},
    {"png", "A lossless file a frame. It needs no ffmpeg."},
}};
constexpr std::array<Variant, 5> groupSizes{{
    {"1", "One contact at a time, almost as sor."},
    {"2", "Half as many serial steps as sor."},
    {"4", "A quarter as many."},
    {"8", "An eighth as many."},
    {"16", "A sixteenth as many."},
}};
constexpr std::array<Variant, 2> gasTreatments{{
    {"refuse", "Take no steps with gas, since Lockstep has no pressure."},
    {"collisionless", "Gas moves under gravity alone, as stars do."},
}};
constexpr std::array<Variant, 1> events{{{"turn", {}}}};

// A scene file's booleans arrive as words too.
bool parseSwitch(Text text) {
  constexpr std::array<Variant, 2> positions{{{"off", {}}, {"on", {}}}};
  return text == "true" || (text != "false" && parseChoice(text, positions) == 1);
}

std::string onOrOff(bool value) { return value ? "on" : "off"; }

void schedule(Options& options, Text text) {
  const std::size_t colon = text.find(':');
  const std::size_t equals = text.find('=', colon);
  if (equals == Text::npos)
    throw InputError(fmt::format("must be like 100:kernel=tiled, not '{}'", text));
  const ScheduledChange change{parseLong(text.substr(0, colon), 0),
                               std::string(text.substr(colon + 1, equals - colon - 1)),
                               std::string(text.substr(equals + 1))};
  try {
    if (change.name == eventName) {
      parseChoice(change.value, events);
    } else if (const Effect effect = optionNamed(change.name).effect;
               effect == Effect::live || effect == Effect::look) {
      optionsInAnyUnits({{change.name, change.value}});
    } else {
      throw InputError(change.name + " cannot change during a run");
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", text, error.what()));
  }
  options.schedule.edit().push_back(change);
}

// The length of a run is given in one way, so the command line's replaces a scene file's.
Options& withoutLength(Options& options) {
  options.steps.reset();
  options.until.reset();
  return options;
}

void setSoftening(Options& options, Text text) {
  options.settings.softening = parseReal(text, Sign::notNegative, dimension::length, options.units);
  options.settings.ownSoftening = false;
  if (options.lawGoesWithOwnSoftening) options.settings.softeningLaw = SofteningLaw::plummer;
}

constexpr bool ofScene = true;
constexpr bool ofUser = false;

// clang-format off
constexpr auto table = std::to_array<Option>({
  {"backend", "NAME", "Where the simulation runs", Effect::live, ofUser,
   [](Options& o, Text t) { o.backend = backends.at(parseChoice(t, backends)).name; },
   [](const Options& o) { return o.backend; }, backends},
  {"kernel", "NAME", "How gravity is summed; see `lockstep list`", Effect::live, ofUser,
   [](Options& o, Text t) { o.settings.kernel = t; },
   [](const Options& o) { return o.settings.kernel; }, {}, Axis::kernel},
  {"sync", "NAME", "Who waits for whom on the GPU; see `lockstep list`", Effect::live, ofUser,
   [](Options& o, Text t) { o.settings.sync = t; },
   [](const Options& o) { return o.settings.sync; }, {}, Axis::sync},
  {"solver", "NAME", "How contacts are solved; see `lockstep list`", Effect::live, ofUser,
   [](Options& o, Text t) { o.settings.solver = t; },
   [](const Options& o) { return o.settings.solver; }, {}, Axis::solver},
  {"reduce", "NAME", "How the GPU sums energy and momentum; see `lockstep list`", Effect::live, ofUser,
   [](Options& o, Text t) { o.settings.reduce = t; },
   [](const Options& o) { return o.settings.reduce; }, {}, Axis::reduce},
  {"transfer", "NAME", "How positions reach OpenGL", Effect::live, ofUser,
   [](Options& o, Text t) { o.transfer = transfers.at(parseChoice(t, transfers)).name; },
   [](const Options& o) { return o.transfer; }, transfers},
  {"precision", "NAME", "The numbers that the simulation computes in", Effect::live, ofUser,
   [](Options& o, Text t) { o.settings.precision = Precision(parseChoice(t, precisions)); },
   [](const Options& o) { return std::string(nameOf(o.settings.precision)); }, precisions},
  {"integrator", "NAME", "How point masses are advanced", Effect::live, ofUser,
   [](Options& o, Text t) { o.settings.integrator = Integrator(parseChoice(t, integrators)); },
   [](const Options& o) { return std::string(integrators.at(int(o.settings.integrator)).name); },
   integrators},
  {"device", "N", "Which GPU, as CUDA numbers them", Effect::launch, ofUser,
   [](Options& o, Text t) { o.device = parseInt(t, 0, 255); }},
  {"threads", "N", "CPU threads; 0 takes OpenMP's default", Effect::live, ofUser,
   [](Options& o, Text t) { o.settings.threads = parseInt(t, 0, 1024); },
   [](const Options& o) { return fmt::to_string(o.settings.threads); }},
  {"streams", "N", "CUDA streams that share the force blocks", Effect::live, ofUser,
   [](Options& o, Text t) { o.settings.streams = parseInt(t, 1, 32); },
   [](const Options& o) { return fmt::to_string(o.settings.streams); }},
  {"block-size", "N", "Threads in a block of the CUDA force kernel", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.blockSize = t == automatic ? 0 : parseInt(t, 1, 1024); },
   [](const Options& o) { return o.settings.blockSize == 0 ? std::string(automatic) : fmt::to_string(o.settings.blockSize); },
   blockSizes},
  {"substeps", "N", "Steps in a frame", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.substeps = parseInt(t, 1, 10000); },
   [](const Options& o) { return fmt::to_string(o.settings.substeps); }},

  {"twin", "on|off", "Run a second copy from the same state, and compare the two", Effect::live, ofScene,
   [](Options& o, Text t) { o.twin = parseSwitch(t); },
   [](const Options& o) { return onOrOff(o.twin); }},
  {"instruments", "on|off", "Time each stage, and sample energy, momentum and force error", Effect::live, ofUser,
   [](Options& o, Text t) { o.settings.instruments = parseSwitch(t); },
   [](const Options& o) { return onOrOff(o.settings.instruments); }},
  {"vsync", "on|off", "Have the window wait for the display", Effect::live, ofUser,
   [](Options& o, Text t) { o.vsync = parseSwitch(t); },
   [](const Options& o) { return onOrOff(o.vsync); }},
  {"panel", "NAME", "The tab that the window opens on", Effect::launch, ofUser,
   [](Options& o, Text t) { o.panel = Panel(parseChoice(t, panels)); },
   [](const Options& o) { return std::string(panels.at(int(o.panel)).name); }, panels},

  {"iterations", "N", "The most iterations that the contact solver takes in a step", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.limits.iterations = parseInt(t, 1, 10000000); },
   [](const Options& o) { return fmt::to_string(o.settings.limits.iterations); }},
  {"reserve-iterations", "N", "As many more as it may take while it is far from solved", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.limits.reserveIterations = parseInt(t, 0, 10000000); },
   [](const Options& o) { return fmt::to_string(o.settings.limits.reserveIterations); }},
  {"tol", "X", "The residual at which the contact solver stops", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.limits.tolerance = parseReal(t, Sign::notNegative); },
   [](const Options& o) { return fmt::to_string(o.settings.limits.tolerance); }},
  {"relaxation", "X", "Scales the contact solver's step sizes; 1 is safe", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.limits.relaxation = parseReal(t, Sign::positive); },
   [](const Options& o) { return fmt::to_string(o.settings.limits.relaxation); }},
  {"check-every", "K", "Iterations between two tests of convergence", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.limits.checkEvery = parseInt(t, 1, 10000000); },
   [](const Options& o) { return fmt::to_string(o.settings.limits.checkEvery); }},
  {"abs-tol", "X", "Above 0, stop when no percussion changes by more than abs-tol + rel-tol times its size", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.limits.absoluteTolerance = parseReal(t, Sign::notNegative); },
   [](const Options& o) { return fmt::to_string(o.settings.limits.absoluteTolerance); }},
  {"rel-tol", "X", "The relative part of that classic test, which then replaces tol", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.limits.relativeTolerance = parseReal(t, Sign::notNegative); },
   [](const Options& o) { return fmt::to_string(o.settings.limits.relativeTolerance); }},
  {"group-size", "N", "Contacts that sor-relaxed updates together", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.limits.groupSize = 1 << parseChoice(t, groupSizes); },
   [](const Options& o) { return fmt::to_string(o.settings.limits.groupSize); }, groupSizes},
  {"show", "NAME", "What is drawn of solid bodies", Effect::live, ofScene,
   [](Options& o, Text t) { o.overlay = render::Overlay(parseChoice(t, overlays)); },
   [](const Options& o) { return std::string(overlays.at(int(o.overlay)).name); }, overlays},
  {"cells", "on|off", "Draw the tree's cells", Effect::live, ofUser,
   [](Options& o, Text t) { o.cells = parseSwitch(t); },
   [](const Options& o) { return onOrOff(o.cells); }},

  {"color", "NAME", "What the colours stand for", Effect::look, ofScene,
   [](Options& o, Text t) { o.look.coloring = Quantity(parseChoice(t, colorings)); },
   [](const Options& o) { return std::string(colorings.at(int(o.look.coloring)).name); }, colorings},
  {"color-map", "NAME", "The colours for speed, acceleration and mass", Effect::look, ofUser,
   [](Options& o, Text t) { o.look.colorMap = render::ColorMap(parseChoice(t, colorMaps)); },
   [](const Options& o) { return std::string(colorMaps.at(int(o.look.colorMap)).name); }, colorMaps},
  {"color-range", "LOW,HIGH", "The values at the two ends of the colour map; auto follows the bodies", Effect::look, ofScene,
   [](Options& o, Text t) { o.look.colorRange = parseValueRange(t); },
   [](const Options& o) { return formatValueRange(o.look.colorRange); }},
  {"exposure", "STOPS", "Brightens the stars beyond the automatic exposure; each stop doubles their light", Effect::look, ofScene,
   [](Options& o, Text t) { o.look.exposure = parseBetween(t, -10, 10); },
   [](const Options& o) { return fmt::to_string(o.look.exposure); }},
  {"dark-matter", "on|off", "Draw the dark matter, which pulls just the same when hidden", Effect::look, ofUser,
   [](Options& o, Text t) { o.look.darkMatter = parseSwitch(t); },
   [](const Options& o) { return onOrOff(o.look.darkMatter); }},
  {"trails", "on|off", "Draw the recent paths of a few bodies, and of the one that is followed", Effect::look, ofUser,
   [](Options& o, Text t) { o.look.trails = parseSwitch(t); },
   [](const Options& o) { return onOrOff(o.look.trails); }},
  {"names", "on|off", "Label the bodies that have names", Effect::look, ofUser,
   [](Options& o, Text t) { o.look.names = parseSwitch(t); },
   [](const Options& o) { return onOrOff(o.look.names); }},
  {"cut", "NAME", "Hide the bodies on one side of a plane, to look inside", Effect::look, ofScene,
   [](Options& o, Text t) { o.look.cut = CutSide(parseChoice(t, cutSides)); },
   [](const Options& o) { return std::string(cutSides.at(int(o.look.cut)).name); }, cutSides},
  {"cut-depth", "X", "The share of the scene that the cut takes away, from 0 to 1", Effect::look, ofScene,
   [](Options& o, Text t) { o.look.cutDepth = parseBetween(t, 0, 1); },
   [](const Options& o) { return fmt::to_string(o.look.cutDepth); }},
  {"scales", "on|off", "Draw the scale bar, the simulated time and the colours' legend", Effect::look, ofUser,
   [](Options& o, Text t) { o.look.scales = parseSwitch(t); },
   [](const Options& o) { return onOrOff(o.look.scales); }},
  {"caption", "on|off", "Write the running variants and their time a step into the picture", Effect::look, ofUser,
   [](Options& o, Text t) { o.look.caption = parseSwitch(t); },
   [](const Options& o) { return onOrOff(o.look.caption); }},
  {"camera", "AZ,EL[,DIST[,X,Y,Z]]", "The camera's azimuth and elevation in degrees, its distance and its target; auto frames the scene", Effect::look, ofScene,
   [](Options& o, Text t) { o.look.camera = parseCameraPlace(t); },
   [](const Options& o) { return formatCameraPlace(o.look.camera); }},
  {"turntable", "DEGREES", "Circle the scene by so many degrees a second; in a video, of the video's own time", Effect::look, ofScene,
   [](Options& o, Text t) { o.look.turntable = parseBetween(t, -360, 360); },
   [](const Options& o) { return fmt::to_string(o.look.turntable); }},
  {"follow", "ID|NAME", "Keep the body with this id or name in the middle of the picture; or none", Effect::look, ofScene,
   [](Options& o, Text t) { parseFollowed(t, o.look); },
   [](const Options& o) { return formatFollowed(o.look); }},
  {"glide", "SECONDS", "How long the camera takes for a move that --at gives it", Effect::look, ofScene,
   [](Options& o, Text t) { o.look.glide = parseBetween(t, 0, 3600); },
   [](const Options& o) { return fmt::to_string(o.look.glide); }},

  {"bodies", "N", "How many bodies a built-in scene has", Effect::restart, ofScene,
   [](Options& o, Text t) { o.bodies = parseInt(t, 0, maxBodies); },
   [](const Options& o) { return o.bodies ? fmt::to_string(*o.bodies) : ""; }},
  {"seed", "N", "The random seed of a built-in scene", Effect::restart, ofScene,
   [](Options& o, Text t) { o.seed = parseLong(t, 0); },
   [](const Options& o) { return fmt::to_string(o.seed); }},
  {"dt", "X", "The time step; a negative one runs gravity backwards", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.dt = parseReal(t, Sign::notZero, dimension::time, o.units); o.settings.stepTolerance = 0; },
   [](const Options& o) { return fmt::to_string(o.settings.dt); }},
  {"step-tolerance", "SPEED", "Divide a step whose two kicks of gravity differ by more; 0, which --dt sets, never does", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.stepTolerance = parseReal(t, Sign::notNegative, dimension::velocity, o.units); },
   [](const Options& o) { return fmt::to_string(o.settings.stepTolerance); }},
  {"units", "NAME", "What the numbers mean or, if the input states that, what to convert them to; a name, or LENGTH,MASS,VELOCITY in cgs", Effect::live, ofScene,
   [](Options& o, Text t) { setUnits(o, parseUnitSystem(t)); },
   [](const Options& o) { return nameOf(o.units); }},
  {"G", "X", "The gravitational constant; 0 turns mutual gravity off", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.gravitationalConstant = parseReal(t, Sign::notNegative, dimension::gravitationalConstant, o.units); o.gravityFollowsScene = false; },
   [](const Options& o) { return fmt::to_string(o.settings.gravitationalConstant); }},
  {"softening", "X", "The Plummer-equivalent length within which gravity is smoothed, in place of a file's own", Effect::live, ofScene,
   [](Options& o, Text t) { setSoftening(o, t); },
   [](const Options& o) { return fmt::to_string(o.settings.softening); }},
  {"softening-law", "NAME", "How gravity is smoothed", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.softeningLaw = SofteningLaw(parseChoice(t, softeningLaws)); o.lawGoesWithOwnSoftening = false; },
   [](const Options& o) { return std::string(softeningLaws.at(int(o.settings.softeningLaw)).name); }, softeningLaws},
  {"own-softening", "on|off", "Use the lengths that the bodies bring from their file", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.ownSoftening = parseSwitch(t); },
   [](const Options& o) { return onOrOff(o.settings.ownSoftening); }},
  {"type-softening", "TYPE=X,...", "Lengths by particle type, such as halo=1,disk=0.4, over all others; or none", Effect::live, ofScene,
   [](Options& o, Text t) { o.settings.typeSoftening = parseTypeLengths(t, o.units); },
   [](const Options& o) { return formatTypeLengths(o.settings.typeSoftening); }},
  {"theta", "X", "The tree's opening angle: smaller is more accurate, and 0 sums every pair", Effect::live, ofUser,
   [](Options& o, Text t) { o.settings.theta = parseBetween(t, 0, 1); },
   [](const Options& o) { return fmt::to_string(o.settings.theta); }},
  {"gas", "NAME", "What steps do with gas", Effect::live, ofScene,
   [](Options& o, Text t) { o.collisionlessGas = parseChoice(t, gasTreatments) == 1; },
   [](const Options& o) { return std::string(gasTreatments.at(o.collisionlessGas ? 1 : 0).name); }, gasTreatments},
  {"isolated", "", "Step bodies that fill a periodic box as if nothing were around them", Effect::live, ofScene,
   [](Options& o, Text t) { o.isolated = parseSwitch(t); },
   [](const Options& o) { return onOrOff(o.isolated); }},
  {"columns", "NAME,...", "A table's columns, such as id,mass,x[pc],y,z,vx[km/s],vy,vz; - skips one", Effect::launch, ofScene,
   [](Options& o, Text t) { o.columns = t; }},
  {"input-units", "NAME", "What the numbers of an input that states no units mean, so that --units converts them", Effect::launch, ofScene,
   [](Options& o, Text t) { o.inputUnits = parseUnitSystem(t); }},

  {"steps", "N", "Stop after this many steps", Effect::launch, ofScene,
   [](Options& o, Text t) { withoutLength(o).steps = parseLong(t, 0); }},
  {"until", "T", "Stop at exactly this time, such as 2.5 or 100Myr", Effect::launch, ofScene,
   [](Options& o, Text t) { withoutLength(o).until = parseReal(t, Sign::any, dimension::time, o.units); }},
  {"frames", "N", "End the run, or close the window, after this many frames", Effect::launch, ofUser,
   [](Options& o, Text t) { o.frames = parseLong(t, 0); }},
  {"at", "STEP:OPTION=VALUE", "Change an option after that many steps, or give event=turn; repeatable", Effect::launch, ofScene,
   schedule},

  {"out", "FILE", "Write the bodies at the end, as .csv, .tipsy or .hdf5, which is also a checkpoint", Effect::launch, ofUser,
   [](Options& o, Text t) { o.out = parseOutputName(t, {".csv", ".tipsy", ".hdf5", ".h5"}); }},
  {"every", "N", "Also write them every N steps, in numbered files beside --out", Effect::launch, ofUser,
   [](Options& o, Text t) { o.every = parseLong(t, 1); }},
  {"overwrite", "", "Replace another run's series, whole, or its rows of --diagnostics", Effect::launch, ofUser,
   [](Options& o, Text t) { o.overwrite = parseSwitch(t); }},
  {"diagnostics", "FILE.csv", "Write energy, momenta, the virial ratio and the Lagrangian radii over time", Effect::launch, ofUser,
   [](Options& o, Text t) { o.diagnostics = parseOutputName(t, {".csv"}); }},
  {"diagnostics-every", "N", "Steps between two rows of --diagnostics; 100 unless given", Effect::launch, ofUser,
   [](Options& o, Text t) { o.diagnosticsEvery = parseLong(t, 1); }},
  {"screenshot", "FILE.png", "Write the last picture", Effect::launch, ofUser,
   [](Options& o, Text t) { o.screenshot = parseOutputName(t, {".png"}); }},
  {"video", "FILE", "Record a picture a frame, as .mp4, .webm or .gif; NAME.png writes NAME-000000.png and so on", Effect::launch, ofUser,
   [](Options& o, Text t) { o.video = parseOutputName(t, {".mp4", ".webm", ".gif", ".png"}); }},
  {"timings", "FILE.csv", "Write each frame's time, stage by stage", Effect::launch, ofUser,
   [](Options& o, Text t) { o.timings = parseOutputName(t, {".csv"}); }},
  {"trace", "FILE.json", "Write the timeline, for Perfetto", Effect::launch, ofUser,
   [](Options& o, Text t) { o.trace = parseOutputName(t, {".json"}); }},
  {"contacts", "FILE.csv", "Write the last step's contacts: pair, point, normal, force and state", Effect::launch, ofUser,
   [](Options& o, Text t) { o.contacts = parseOutputName(t, {".csv"}); }},
  {"wall-loads", "FILE.csv", "Write the last step's force and torque on each wall", Effect::launch, ofUser,
   [](Options& o, Text t) { o.wallLoads = parseOutputName(t, {".csv"}); }},
  {"fclib", "FILE.hdf5", "Write the contact problem that the last state poses, as FCLIB", Effect::launch, ofUser,
   [](Options& o, Text t) { o.fclib = parseOutputName(t, {".hdf5", ".h5"}); }},
  {"size", "WxH", "The size of the window or the picture", Effect::launch, ofUser,
   [](Options& o, Text t) { o.size = parsePictureSize(t); }},
  {"fps", "N", "The frame rate of a video", Effect::capture, ofUser,
   [](Options& o, Text t) { o.capture.framesPerSecond = parseInt(t, 1, 1000); },
   [](const Options& o) { return fmt::to_string(o.capture.framesPerSecond); }},
  {"capture-size", "WxH", "The size of screenshots and videos; auto is that of the window, or --size", Effect::capture, ofUser,
   [](Options& o, Text t) { o.capture.size = t == automatic ? std::nullopt : std::optional(parsePictureSize(t)); },
   [](const Options& o) { return o.capture.size ? fmt::format("{}x{}", o.capture.size->width, o.capture.size->height) : std::string(automatic); }},
  {"capture-panels", "on|off", "Have the panels in the window's screenshots and videos", Effect::capture, ofUser,
   [](Options& o, Text t) { o.capture.panels = parseSwitch(t); },
   [](const Options& o) { return onOrOff(o.capture.panels); }},
  {"supersample", "N", "Average N by N samples in each pixel; auto is 2 in screenshots and 1 in videos", Effect::capture, ofUser,
   [](Options& o, Text t) { o.capture.supersample = t == automatic ? std::nullopt : std::optional(parseInt(t, 1, 8)); },
   [](const Options& o) { return o.capture.supersample ? fmt::to_string(*o.capture.supersample) : std::string(automatic); }},
  {"video-format", "NAME", "What F10 records", Effect::capture, ofUser,
   [](Options& o, Text t) { o.capture.videoFormat = videoFormats.at(parseChoice(t, videoFormats)).name; },
   [](const Options& o) { return o.capture.videoFormat; }, videoFormats},
});
// clang-format on

}  // namespace

std::span<const Option> optionTable() { return table; }

const Option& optionNamed(std::string_view name) {
  std::vector<Variant> known;
  for (const Option& option : table) {
    if (option.name == name) return option;
    known.push_back({option.name, option.help});
  }
  throw InputError(fmt::format("no option is named '{}'; there are {}", name, listNames(known)));
}

void assign(Options& options, const Assignment& assignment) {
  std::string subject = assignment.origin.empty() ? "" : assignment.origin + ": ";
  try {
    const Option& option = optionNamed(assignment.name);
    subject += assignment.name + " ";
    option.set(options, assignment.value);
  } catch (const InputError& error) {
    throw InputError(subject + error.what());
  }
}

Options optionsFrom(const Assignments& assignments, Options base) {
  for (const Assignment& assignment : assignments) assign(base, assignment);
  if (assigns(assignments, "at")) base.schedule.sortByStep();
  return base;
}

Options optionsInAnyUnits(Assignments assignments) {
  const auto others =
      std::stable_partition(assignments.begin(), assignments.end(),
                            [](const Assignment& each) { return each.name == "units"; });
  assignments.insert(others, {"units", "si"});
  return optionsFrom(assignments);
}

bool assigns(const Assignments& assignments, std::string_view name) {
  return std::any_of(assignments.begin(), assignments.end(),
                     [&](const Assignment& each) { return each.name == name; });
}

void remember(Assignments& assignments, const Assignment& assignment) {
  std::erase_if(assignments,
                [&](const Assignment& earlier) { return earlier.name == assignment.name; });
  assignments.push_back(assignment);
}

bool suitsOneMachine(std::string_view option) {
  constexpr auto names =
      std::to_array<std::string_view>({"device", "transfer", "threads", "instruments", "vsync"});
  return std::ranges::count(names, option) > 0;
}

std::string_view nameOf(Precision precision) {
  return precisions.at(static_cast<std::size_t>(precision)).name;
}

}  // namespace lockstep
