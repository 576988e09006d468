// Every option: its name, the member of Options that holds it, the values that it takes, when a
// change applies, its traits and its help. option.hpp explains the columns.
#include <fmt/core.h>

#include <unordered_map>

#include "engine/config/field.hpp"
#include "engine/config/option_choices.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace table {
namespace {

using namespace choices;
using namespace trait;
using enum Effect;

constexpr ValueType onOff{parser::onOff};
constexpr ValueType lengthsByType{
    .parse = parser::typeLengths, .sign = Sign::notNegative, .dimension = dimension::length};

constexpr ValueType whole(std::int64_t least, std::int64_t most = INT64_MAX) {
  return {.parse = parser::whole, .least = least, .most = most};
}
constexpr ValueType real(Sign sign) { return {.parse = parser::real, .sign = sign}; }
constexpr ValueType between(std::int64_t least, std::int64_t most) {
  return {.parse = parser::real, .least = least, .most = most};
}
constexpr ValueType quantity(Dimension dimension, Sign sign = Sign::notNegative) {
  return {.parse = parser::real, .sign = sign, .dimension = dimension};
}
constexpr ValueType oneOf(std::span<const Variant> values) {
  return {.parse = parser::choice, .values = values};
}
// The plan checks the name, since only the platforms know theirs.
constexpr ValueType variantOf(Axis axis) { return {.parse = parser::anyText, .axis = axis}; }
constexpr ValueType file(std::string_view extensions) {
  return {.parse = parser::fileName, .extensions = extensions};
}
constexpr ValueType orAuto(ValueType type, std::span<const Variant> usualValues = {}) {
  type.takesAuto = true;
  type.values = usualValues;
  return type;
}

// clang-format off
constexpr auto options = std::to_array<Option>({
  // Where and how the steps are computed.
  {"backend", "NAME", LOCKSTEP_FIELD(backend), oneOf(backends), live, variant | incidental,
   "Where the simulation runs"},
  {"kernel", "NAME", LOCKSTEP_FIELD(settings.kernel), variantOf(Axis::kernel), live, variant,
   "How gravity is summed; see `lockstep list`. Or a .cu or .cpp file of your own"},
  {"sync", "NAME", LOCKSTEP_FIELD(settings.sync), variantOf(Axis::sync), live, variant | incidental,
   "How the host and the GPU's streams wait for each other; see `lockstep list`"},
  {"solver", "NAME", LOCKSTEP_FIELD(settings.solver), variantOf(Axis::solver), live, variant,
   "How contacts are solved; see `lockstep list`"},
  {"reduce", "NAME", LOCKSTEP_FIELD(settings.reduce), variantOf(Axis::reduce), live, variant | incidental,
   "How the GPU sums energy and momentum; see `lockstep list`"},
  {"transfer", "NAME", LOCKSTEP_FIELD(transfer), oneOf(transfers), live, ofMachine | variant | incidental,
   "How positions reach OpenGL"},
  {"precision", "NAME", LOCKSTEP_FIELD(settings.precision), oneOf(precisions), live, none,
   "The floating-point type that the simulation computes in"},
  {"integrator", "NAME", LOCKSTEP_FIELD(settings.integrator), oneOf(integrators), live, none,
   "How point masses are advanced"},
  {"device", "N", LOCKSTEP_FIELD(device), whole(0, 255), launch, ofMachine | incidental,
   "Which GPU, as CUDA numbers them"},
  {"threads", "N", LOCKSTEP_FIELD(settings.threads), whole(0, 1024), live, ofMachine | incidental,
   "CPU threads; 0 takes OpenMP's default"},
  {"streams", "N", LOCKSTEP_FIELD(settings.streams), whole(1, 32), live, incidental,
   "CUDA streams that share the force blocks"},
  {"block-size", "N", LOCKSTEP_FIELD(settings.blockSize), orAuto(whole(1, 1024), blockSizes), live, ofScene | variant | incidental,
   "Threads in a block of the CUDA force kernel"},
  {"substeps", "N", LOCKSTEP_FIELD(settings.substeps), whole(1, 10000), live, ofScene | incidental | watching,
   "Steps in a frame"},

  // Measuring.
  {"twin", "on|off", LOCKSTEP_FIELD(twin), onOff, live, ofScene | incidental | watching,
   "Run a second copy from the same state, and compare the two"},
  {"versus", "OPTION=VALUE,...", LOCKSTEP_FIELD(versus), {parser::rivalOptions}, live, ofScene | variant | incidental | watching,
   "Run a second copy with these options, such as kernel=tree, and show the two side by side; or none"},
  {"rewind-memory", "MB", LOCKSTEP_FIELD(rewindMegabytes), whole(0), launch, ofMachine | incidental,
   "The most memory that the window keeps earlier states in; 0 turns rewinding and undo off"},
  {"instruments", "on|off", LOCKSTEP_FIELD(settings.instruments), onOff, live, ofMachine | incidental,
   "Time each stage, and sample energy, momentum and force error"},
  {"vsync", "on|off", LOCKSTEP_FIELD(vsync), onOff, live, ofMachine | incidental,
   "Have the window wait for the display"},
  {"panel", "NAME", LOCKSTEP_FIELD(panel), oneOf(panels), launch, none,
   "The tab that the window opens on"},
  {"full-screen", "", LOCKSTEP_FIELD(fullScreen), onOff, launch, none,
   "Open the window on the whole screen"},

  // Contacts.
  {"iterations", "N", LOCKSTEP_FIELD(settings.limits.iterations), whole(1, 10000000), live, ofScene,
   "The most iterations that the contact solver takes in a step"},
  {"reserve-iterations", "N", LOCKSTEP_FIELD(settings.limits.reserveIterations), whole(0, 10000000), live, ofScene,
   "Further iterations that the contact solver may take while it is far from solved"},
  {"tol", "X", LOCKSTEP_FIELD(settings.limits.tolerance), real(Sign::notNegative), live, ofScene,
   "The residual at which the contact solver stops"},
  {"relaxation", "X", LOCKSTEP_FIELD(settings.limits.relaxation), real(Sign::positive), live, ofScene,
   "Scales the contact solver's step sizes; 1 is safe"},
  {"check-every", "K", LOCKSTEP_FIELD(settings.limits.checkEvery), whole(1, 10000000), live, ofScene,
   "Iterations between two tests of convergence"},
  {"abs-tol", "X", LOCKSTEP_FIELD(settings.limits.absoluteTolerance), quantity(dimension::momentum), live, ofScene,
   "Above 0, stop when no percussion changes by more than abs-tol + rel-tol times its size"},
  {"rel-tol", "X", LOCKSTEP_FIELD(settings.limits.relativeTolerance), real(Sign::notNegative), live, ofScene,
   "The relative part of the abs-tol test; above 0, that test replaces tol"},
  {"group-size", "N", LOCKSTEP_FIELD(settings.limits.groupSize), {.parse = parser::wholeChoice, .values = groupSizes}, live, ofScene,
   "Contacts that sor-relaxed updates together"},

  // The picture.
  {"show", "NAME", LOCKSTEP_FIELD(overlay), oneOf(overlays), live, ofScene | incidental | watching,
   "What is drawn of solid bodies"},
  {"cells", "on|off", LOCKSTEP_FIELD(cells), onOff, live, incidental | watching,
   "Draw the tree's cells"},
  {"cell-level", "N", LOCKSTEP_FIELD(cellChoice.level), orAuto(whole(1, 40)), live, incidental | watching,
   "Draw the cells that are this many splits below the root; auto takes cells with similar numbers of bodies"},
  {"cell-slice", "NAME", LOCKSTEP_FIELD(cellChoice.slice), oneOf(cellSlices), live, incidental | watching,
   "Draw only a slice of the cells, through the centre of mass"},
  {"color", "NAME", LOCKSTEP_FIELD(viewSettings.coloring), oneOf(colorings), view, ofScene,
   "What the colours stand for"},
  {"color-map", "NAME", LOCKSTEP_FIELD(viewSettings.colorMap), oneOf(colorMaps), view, none,
   "The colours for speed, acceleration, mass and step"},
  {"color-range", "LOW,HIGH", LOCKSTEP_FIELD(viewSettings.colorRange), orAuto({parser::range}), view, ofScene,
   "The values at the two ends of the colour map; auto follows the bodies"},
  {"exposure", "STOPS", LOCKSTEP_FIELD(viewSettings.exposure), between(-10, 10), view, ofScene,
   "Brightens the stars beyond the automatic exposure; each stop doubles their light"},
  {"dark-matter", "on|off", LOCKSTEP_FIELD(viewSettings.darkMatter), onOff, view, none,
   "Draw the dark matter; hiding it does not change its gravity"},
  {"trails", "on|off", LOCKSTEP_FIELD(viewSettings.trails), onOff, view, none,
   "Draw the recent paths of a few bodies, and of the one that is followed"},
  {"orbits", "on|off", LOCKSTEP_FIELD(viewSettings.orbits), onOff, view, ofScene,
   "Draw the orbits about the heaviest body: of the planets, and of one that is followed or clicked"},
  {"names", "on|off", LOCKSTEP_FIELD(viewSettings.names), onOff, view, none,
   "Label the bodies that have names"},
  {"cut", "NAME", LOCKSTEP_FIELD(viewSettings.cut), oneOf(cutSides), view, ofScene,
   "Hide the bodies on one side of a plane, to look inside"},
  {"cut-depth", "X", LOCKSTEP_FIELD(viewSettings.cutDepth), between(0, 1), view, ofScene,
   "The share of the scene that the cut takes away, from 0 to 1"},
  {"scales", "on|off", LOCKSTEP_FIELD(viewSettings.scales), onOff, view, none,
   "Draw the scale bar, the simulated time and the colours' legend"},
  {"caption", "on|off", LOCKSTEP_FIELD(viewSettings.caption), onOff, view, none,
   "Write the running variants and their time a step into the picture"},
  {"camera", "AZ,EL[,DIST[,X,Y,Z]]", LOCKSTEP_FIELD(viewSettings.camera), orAuto({parser::camera}), view, ofScene,
   "The camera's azimuth and elevation in degrees, its distance and its target; auto frames the scene"},
  {"turntable", "DEGREES", LOCKSTEP_FIELD(viewSettings.turntable), between(-360, 360), view, ofScene,
   "Circle the scene by so many degrees a second; in a video, of the video's own time"},
  {"follow", "ID|NAME", LOCKSTEP_FIELD(viewSettings.follow), {parser::followedBody}, view, ofScene,
   "Keep the body with this id or name in the middle of the picture; or none"},
  {"glide", "SECONDS", LOCKSTEP_FIELD(viewSettings.glide), between(0, 3600), view, ofScene,
   "How long the camera takes for a move that --at gives it"},
  {"auto-camera", "on|off", LOCKSTEP_FIELD(viewSettings.autoCamera), onOff, view, ofScene,
   "Move the camera so that the action stays in the picture"},
  {"speed", "X", LOCKSTEP_FIELD(viewSettings.speed), {.parse = parser::real, .least = 0, .most = 100, .sign = Sign::positive}, view, ofScene,
   "A factor on the time that a frame of the window or of a video covers; below 1 is slow motion"},
  {"title", "TEXT", LOCKSTEP_FIELD(viewSettings.title), {parser::oneLine}, view, ofScene,
   "Write this line into the picture"},
  {"keyframe", "TIME:OPTION=VALUE", LOCKSTEP_FIELD(viewSettings.keyframes), {.parse = parser::keyframes, .dimension = dimension::time}, view, ofScene,
   "The camera, or another option of the picture, at that time of the run; repeatable, or none"},
  {"theme", "NAME", LOCKSTEP_FIELD(viewSettings.theme), oneOf(themes), view, none,
   "The colours of the panels and of the sky"},

  // The scene and its physics.
  {"bodies", "N", LOCKSTEP_FIELD(bodies), whole(0, maxBodies), restart, ofScene,
   "How many bodies a built-in scene has"},
  {"seed", "N", LOCKSTEP_FIELD(seed), whole(0), restart, ofScene,
   "The random seed of a built-in scene"},
  {"dt", "X", LOCKSTEP_FIELD(settings.dt), quantity(dimension::time, Sign::notZero), live, ofScene,
   "The time step; a negative one runs gravity backwards", {"step-tolerance"}},
  {"step-tolerance", "SPEED", LOCKSTEP_FIELD(settings.stepTolerance), quantity(dimension::velocity), live, ofScene,
   "Divide a step in which a body's two gravity kicks differ by more than this speed; 0 never divides, and --dt sets 0"},
  {"eta", "X", LOCKSTEP_FIELD(settings.eta), real(Sign::positive), live, ofScene,
   "The accuracy of hermite and block, whose steps go with its square root"},
  {"relativity", "on|off", LOCKSTEP_FIELD(settings.relativity), onOff, live, ofScene,
   "Add the first post-Newtonian terms, with the speed of light of the units"},
  {"collisions", "NAME", LOCKSTEP_FIELD(settings.collisions), oneOf(collisionRules), live, ofScene,
   "What happens when point masses touch"},
  {"escape-radius", "X", LOCKSTEP_FIELD(settings.escapeRadius), quantity(dimension::length), live, ofScene,
   "Remove the point masses that are this far from the density centre; 0 removes none"},
  {"units", "NAME", LOCKSTEP_FIELD(units), {parser::unitSystem}, live, ofScene,
   "What the numbers mean or, if the input states its units, what to convert them to; a name, or LENGTH,MASS,VELOCITY in cgs"},
  {"G", "X", LOCKSTEP_FIELD(settings.gravitationalConstant), quantity(dimension::gravitationalConstant), live, ofScene,
   "The gravitational constant; 0 turns mutual gravity off"},
  {"softening", "X", LOCKSTEP_FIELD(settings.softening), quantity(dimension::length), live, ofScene,
   "The Plummer-equivalent length within which gravity is smoothed, in place of a file's own", {"own-softening", "type-softening"}},
  {"softening-law", "NAME", LOCKSTEP_FIELD(settings.softeningLaw), oneOf(softeningLaws), live, ofScene,
   "How gravity is smoothed"},
  {"own-softening", "on|off", LOCKSTEP_FIELD(settings.ownSoftening), onOff, live, ofScene,
   "Use the softening lengths that the input file gives its bodies"},
  {"type-softening", "TYPE=X,...", LOCKSTEP_FIELD(settings.typeSoftening), lengthsByType, live, ofScene,
   "Softening lengths by particle type, such as halo=1,disk=0.4, which override all others; or none"},
  {"theta", "X", LOCKSTEP_FIELD(settings.theta), between(0, 1), live, none,
   "The tree's opening angle: smaller is more accurate, and 0 sums every pair"},
  {"gas", "NAME", LOCKSTEP_FIELD(gas), oneOf(gasTreatments), live, ofScene,
   "How to treat gas particles"},
  {"isolated", "", LOCKSTEP_FIELD(isolated), onOff, live, ofScene,
   "Step bodies from a periodic box or from potentials as if nothing were around them"},
  {"columns", "NAME,...", LOCKSTEP_FIELD(columns), {parser::anyText}, launch, ofScene,
   "A table's columns, such as id,mass,x[pc],y,z,vx[km/s],vy,vz; - skips one"},
  {"input-units", "NAME", LOCKSTEP_FIELD(inputUnits), {parser::unitSystem}, launch, ofScene,
   "The units of an input that states none, so that --units can convert from them"},

  // The length of the run.
  {"steps", "N", LOCKSTEP_FIELD(steps), whole(0), launch, ofScene,
   "Stop after this many steps", {"until"}},
  {"until", "T", LOCKSTEP_FIELD(until), quantity(dimension::time, Sign::any), launch, ofScene,
   "Stop at exactly this time, such as 2.5 or 100Myr", {"steps"}},
  {"frames", "N", LOCKSTEP_FIELD(frames), whole(0), launch, none,
   "End the run, or close the window, after this many frames"},
  {"at", "STEP:OPTION=VALUE", LOCKSTEP_FIELD(schedule), {parser::scheduledChange}, launch, ofScene,
   "Change an option after that many steps, make an edit, or give event=turn; repeatable"},

  // Outputs.
  {"out", "FILE", LOCKSTEP_FIELD(out), file(".csv,.tipsy,.hdf5,.h5,.vtkhdf,.vtu,.dump"),
   launch, output,
   "Write the bodies at the end: .csv, .tipsy, .hdf5 (a checkpoint), .vtkhdf, .vtu or .dump"},
  {"every", "N", LOCKSTEP_FIELD(every), whole(1), launch, none,
   "Also write the bodies every N steps, in numbered files beside --out, and their --elements"},
  {"overwrite", "", LOCKSTEP_FIELD(overwrite), onOff, launch, none,
   "Replace a series, or rows of --diagnostics, that another run wrote"},
  {"diagnostics", "FILE.csv", LOCKSTEP_FIELD(diagnostics), file(".csv"), launch, output,
   "Write energy, momenta, the virial ratio and the Lagrangian radii over time"},
  {"diagnostics-every", "N", LOCKSTEP_FIELD(diagnosticsEvery), whole(1), launch, none,
   "Steps between two rows of --diagnostics and --cluster; 100 unless given"},
  {"cluster", "FILE.csv", LOCKSTEP_FIELD(cluster), file(".csv"), launch, output,
   "Write a cluster's core radius, bound mass and binaries over time"},
  {"elements", "FILE.csv", LOCKSTEP_FIELD(elements), file(".csv"), launch, output,
   "Write the orbital elements about the heaviest body, at the end or with --every"},
  {"screenshot", "FILE.png", LOCKSTEP_FIELD(screenshot), file(".png"), launch, output,
   "Write the last picture"},
  {"video", "FILE", LOCKSTEP_FIELD(video), file(".mp4,.webm,.gif,.png"), launch, output,
   "Record a picture a frame, as .mp4, .webm or .gif; NAME.png writes NAME-000000.png and so on"},
  {"timings", "FILE.csv", LOCKSTEP_FIELD(timings), file(".csv"), launch, output,
   "Write each frame's time, stage by stage"},
  {"trace", "FILE.json", LOCKSTEP_FIELD(trace), file(".json"), launch, output,
   "Write the timeline, for Perfetto"},
  {"contacts", "FILE.csv", LOCKSTEP_FIELD(contacts), file(".csv"), launch, output,
   "Write the last step's contacts: pair, point, normal, force and state"},
  {"wall-loads", "FILE.csv", LOCKSTEP_FIELD(wallLoads), file(".csv"), launch, output,
   "Write the last step's force and torque on each wall"},
  {"measures", "FILE.csv", LOCKSTEP_FIELD(measures), file(".csv"), launch, output,
   "Write the time series of the scene's [[measure]] tables"},
  {"measures-every", "N", LOCKSTEP_FIELD(measuresEvery), whole(1), launch, none,
   "Steps that each row of those series is the average of"},
  {"fclib", "FILE.hdf5", LOCKSTEP_FIELD(fclib), file(".hdf5,.h5"), launch, output,
   "Write the contact problem of the next step, as FCLIB"},
  {"size", "WxH", LOCKSTEP_FIELD(size), {parser::pictureSize}, launch, none,
   "The size of the window or the picture"},
  {"fps", "N", LOCKSTEP_FIELD(capture.framesPerSecond), whole(1, 1000), capture, none,
   "The frame rate of a video"},
  {"capture-size", "WxH", LOCKSTEP_FIELD(capture.size), orAuto({parser::pictureSize}), capture, none,
   "The size of screenshots and videos; auto is that of the window, or --size"},
  {"capture-panels", "on|off", LOCKSTEP_FIELD(capture.panels), onOff, capture, none,
   "Have the panels in the window's screenshots and videos"},
  {"supersample", "N", LOCKSTEP_FIELD(capture.supersample), orAuto(whole(1, 8)), capture, none,
   "Average N by N samples in each pixel; auto is 2 in screenshots and 1 in videos"},
  {"video-format", "NAME", LOCKSTEP_FIELD(capture.videoFormat), oneOf(videoFormats), capture, none,
   "What F10 records"},
});
// clang-format on

constexpr Option edit(std::string_view verb) {
  return {verb, "{...}", {}, {parser::inlineTable}, event, ofScene, {}};
}

constexpr auto eventDescriptors =
    std::to_array<Option>({{"event", "NAME", {}, oneOf(events), event, ofScene, {}},
                           edit("add"),
                           edit("change"),
                           edit("copy"),
                           edit("remove"),
                           edit("hold"),
                           edit("release"),
                           edit("stir"),
                           edit("refresh"),
                           edit("land")});

}  // namespace
}  // namespace table

std::span<const Option> optionTable() { return table::options; }

const Option* findEvent(std::string_view name) {
  const auto* const found = std::ranges::find(table::eventDescriptors, name, &Option::name);
  return found != table::eventDescriptors.end() ? found : nullptr;
}

const Option& optionNamed(std::string_view name) {
  static const auto byName = [] {
    std::unordered_map<std::string_view, const Option*> all;
    for (const Option& option : optionTable()) all[option.name] = &option;
    return all;
  }();
  if (const auto found = byName.find(name); found != byName.end()) return *found->second;
  std::vector<Variant> known;
  for (const Option& option : optionTable()) known.push_back({option.name, option.help});
  throw InputError(fmt::format("no option is named '{}'; there are {}", name, listNames(known)));
}

}  // namespace lockstep
