// lockstep._core.Simulation: each method takes its turn, and works in a LongCall.
#include <algorithm>

#include "app/cli/report.hpp"
#include "python/bindings/arrays.hpp"
#include "python/bindings/callbacks.hpp"
#include "python/bindings/hosted_simulation.hpp"
#include "python/bindings/long_call.hpp"

namespace lockstep::python {
namespace {

class SimulationHandle {
 public:
  SimulationHandle(const std::variant<std::string, Scene>& input, const SettingTexts& texts,
                   nb::object console)
      : console_(std::move(console)) {
    const std::vector<Setting> settings = settingsOf(texts);
    LongCall(console_).run([&] { hosted_ = std::make_unique<HostedSimulation>(input, settings); });
  }

  // The work must not touch Python.
  void use(When when, const std::function<void(HostedSimulation&, LongCall&)>& work,
           bool showsProgress = true) {
    const Turns::Turn turn = turns_.take(when);
    LongCall call(console_, showsProgress);
    call.run([&] {
      try {
        work(*hosted_, call);
      } catch (const std::exception&) {
        hosted_->tellNotes();
        throw;
      }
      hosted_->tellNotes();
    });
  }

  Turns& turns() { return turns_; }

 private:
  nb::object console_;
  Turns turns_;
  std::unique_ptr<HostedSimulation> hosted_;
};

// Calls a method of the handle's HostedSimulation or Simulation.
template <class Method, class Object, class... Arguments>
auto callOn(SimulationHandle& handle, When when, Method Object::*method,
            const Arguments&... arguments) {
  using Result = std::invoke_result_t<Method Object::*, Object&, const Arguments&...>;
  const auto invoke = [&](HostedSimulation& hosted) {
    if constexpr (std::is_same_v<Object, Simulation>) {
      return std::invoke(method, hosted.simulation(), arguments...);
    } else {
      return std::invoke(method, hosted, arguments...);
    }
  };
  if constexpr (std::is_void_v<Result>) {
    handle.use(when, [&](HostedSimulation& hosted, LongCall& /*call*/) { invoke(hosted); });
  } else {
    std::unique_ptr<Result> result;
    handle.use(when, [&](HostedSimulation& hosted, LongCall& /*call*/) {
      result = std::make_unique<Result>(invoke(hosted));
    });
    return Result(std::move(*result));
  }
}

template <auto method>
auto readValue(SimulationHandle& handle) {
  return callOn(handle, When::betweenSteps, method);
}

template <auto method, class Number = double>
auto readArray(SimulationHandle& handle) {
  return toNumpy<Number>(readValue<method>(handle));
}

void runSteps(SimulationHandle& handle, std::optional<std::int64_t> steps,
              const std::optional<nb::bytes>& until, bool showsProgress) {
  const std::optional<std::string> end = until ? std::optional(textOf(*until)) : std::nullopt;
  handle.use(
      When::atRest,
      [&](HostedSimulation& hosted, LongCall& call) {
        if (!hosted.stepsInBatches()) call.showProgressOf(hosted.readout());
        hosted.run(steps, end, [&call] { return call.wantsStop(); });
      },
      showsProgress);
}

nb::list readSettings(SimulationHandle& handle) {
  nb::list pairs;
  for (const auto& [name, value] : readValue<&HostedSimulation::settingsInUse>(handle)) {
    const auto* const text = std::get_if<std::string>(&value);
    pairs.append(nb::make_tuple(name, text != nullptr ? bytesFor(*text) : nb::cast(value)));
  }
  return pairs;
}

auto readDefaultSurface(SimulationHandle& handle) {
  Surface<double> surface{};
  handle.use(When::betweenSteps, [&](HostedSimulation& hosted, LongCall& /*call*/) {
    surface = hosted.readout().backend().scene().materials.front().surface;
  });
  return std::pair(surface.friction, surface.restitution);
}

nb::tuple readMeasures(SimulationHandle& handle) {
  Measures measures = readValue<&Simulation::measures>(handle);
  nb::list series;
  for (auto& [name, quantity, average, values] : measures.series)
    series.append(nb::make_tuple(name, quantity, average, toNumpy(std::move(values))));
  return nb::make_tuple(toNumpy<std::int64_t>(std::move(measures.steps)),
                        toNumpy(std::move(measures.times)), series);
}

template <class Row, class Field>
std::vector<Field> columnOf(const std::vector<Row>& rows, Field Row::*field) {
  std::vector<Field> values(rows.size());
  std::ranges::transform(rows, values.begin(), field);
  return values;
}

nb::tuple readJoints(SimulationHandle& handle) {
  const std::vector<JointReading> joints = readValue<&Simulation::joints>(handle);
  const auto numbers = [&](auto field) { return toNumpy(columnOf(joints, field)); };
  return nb::make_tuple(columnOf(joints, &JointReading::name),
                        toNumpy<BodyId>(columnOf(joints, &JointReading::body)),
                        numbers(&JointReading::force), numbers(&JointReading::torque),
                        numbers(&JointReading::coordinate), numbers(&JointReading::drive));
}

nb::tuple readElements(SimulationHandle& handle) {
  using Row = OrbitalElements;
  const std::vector<Row> rows = readValue<&Simulation::elements>(handle);
  const auto numbers = [&](auto field) { return toNumpy(columnOf(rows, field)); };
  return nb::make_tuple(toNumpy<BodyId>(columnOf(rows, &Row::body)), numbers(&Row::semiMajorAxis),
                        numbers(&Row::eccentricity), numbers(&Row::inclination),
                        numbers(&Row::node), numbers(&Row::periapsis), numbers(&Row::meanAnomaly),
                        numbers(&Row::pericentre));
}

nb::tuple readCluster(SimulationHandle& handle) {
  const Cluster cluster = readValue<&Simulation::cluster>(handle);
  const auto numbers = [&](auto field) { return toNumpy(columnOf(cluster.binaries, field)); };
  const auto ids = [&](auto field) { return toNumpy<BodyId>(columnOf(cluster.binaries, field)); };
  return nb::make_tuple(
      toNumpy(std::vector(cluster.center.begin(), cluster.center.end())), cluster.coreRadius,
      cluster.boundMass, cluster.halfMassRadius, cluster.relaxationTime,
      nb::make_tuple(ids(&Binary::first), ids(&Binary::second), numbers(&Binary::semiMajorAxis),
                     numbers(&Binary::eccentricity), numbers(&Binary::hardness)));
}

nb::dict readCounters(SimulationHandle& handle) {
  const KernelProfile profile = readValue<&HostedSimulation::profile>(handle);
  if (!profile.counters) throw InputError(profile.unavailableReason);
  const gpu::Counters& counters = *profile.counters;
  nb::dict figures;
  for (const CounterFigure& figure : counterFigures)
    figures[std::string(figure.key).c_str()] = counters.*figure.value;
  nb::dict stalls;
  for (const gpu::Stall& stall : counters.stalls)
    stalls[std::string(stall.name).c_str()] = stall.share;
  figures["stalls"] = stalls;
  figures["limit"] = profile.limit();
  return figures;
}

}  // namespace

void bindSimulation(nb::module_& module) {
  using Handle = SimulationHandle;
  using enum When;
  nb::class_<State>(module, "State");  // NOLINT(bugprone-unused-raii)
  nb::class_<Handle>(module, "Simulation")
      .def("__init__",
           [](Handle* place, const nb::bytes& input, const SettingTexts& settings,
              nb::object console) {
             new (place) Handle(textOf(input), settings, std::move(console));
           })
      .def("__init__",
           [](Handle* place, const nb::bytes& tables, const Edit& bodies,
              const SettingTexts& settings, nb::object console) {
             new (place) Handle(Scene{.pointMasses = bodies.pointMasses,
                                      .solids = bodies.solids,
                                      .tables = textOf(tables)},
                                settings, std::move(console));
           })
      .def("run", runSteps, nb::arg("steps").none(), nb::arg("until").none(), nb::arg("progress"))
      .def("set",
           [](Handle& handle, const SettingTexts& settings) {
             callOn(handle, betweenSteps, &HostedSimulation::set, settingsOf(settings));
           })
      .def("settings", readSettings)
      .def("apply",
           [](Handle& handle, const Edit& edit) {
             return toNumpy<BodyId>(callOn(handle, betweenSteps, &Simulation::apply, edit));
           })
      .def("add_force",
           [](Handle& handle, nb::handle force) {
             callOn(handle, betweenSteps, &Simulation::addForce, forceCalling(force));
           })
      .def("cue_motions", readValue<&Simulation::cueMotions>)
      .def("remove_forces", readValue<&Simulation::removeForces>)
      .def("watch",
           [](Handle& handle, std::int64_t interval, nb::handle watcher) {
             callOn(handle, atRest, &Simulation::watch, interval,
                    watcherCalling(watcher, handle.turns()));
           })
      .def("save_state",
           [](Handle& handle) { return callOn(handle, atRest, &Simulation::saveState); })
      .def("restore",
           [](Handle& handle, const State& state) {
             callOn(handle, atRest, &Simulation::restore, state);
           })
      .def("save",
           [](Handle& handle, const nb::bytes& path) {
             callOn(handle, betweenSteps, &HostedSimulation::save, textOf(path));
           })
      .def("time", readValue<&Simulation::time>)
      .def("step_count", readValue<&Simulation::stepCount>)
      .def("body_count", readValue<&Simulation::bodyCount>)
      .def("writes_files", readValue<&HostedSimulation::stepsInBatches>)
      .def("ids", readArray<&Simulation::ids, BodyId>)
      .def("masses", readArray<&Simulation::masses>)
      .def("positions", readArray<&Simulation::positions>)
      .def("velocities", readArray<&Simulation::velocities>)
      .def("accelerations", readArray<&Simulation::accelerations>)
      .def("potentials", readArray<&Simulation::potentials>)
      .def("orientations", readArray<&Simulation::orientations>)
      .def("angular_velocities", readArray<&Simulation::angularVelocities>)
      .def("device_positions", readValue<&Simulation::devicePositions>)
      .def("device_velocities", readValue<&Simulation::deviceVelocities>)
      .def("default_surface", readDefaultSurface)
      .def("edit",
           [](Handle& handle, const nb::bytes& verb, const nb::bytes& table) {
             callOn(handle, betweenSteps, &Simulation::edit, textOf(verb), textOf(table));
           })
      .def("id_of",
           [](Handle& handle, const nb::bytes& name) {
             return callOn(handle, betweenSteps, &Simulation::idOf, textOf(name));
           })
      .def("report",
           [](Handle& handle) {
             return cli::jsonText(cli::toJson(readValue<&HostedSimulation::summary>(handle)), -1);
           })
      .def("measures", readMeasures)
      .def("joints", readJoints)
      .def("elements", readElements)
      .def("cluster", readCluster)
      .def("counters", readCounters)
      .def("picture",
           [](Handle& handle, const SettingTexts& settings) {
             Picture picture =
                 callOn(handle, betweenSteps, &HostedSimulation::picture, settingsOf(settings));
             return std::pair(toNumpy<std::uint8_t>(std::move(picture.rgb)), picture.size.width);
           })
      .def("show", [](Handle& handle, const SettingTexts& settings) {
        callOn(handle, atRest, &HostedSimulation::show, settingsOf(settings));
      });
}

}  // namespace lockstep::python
