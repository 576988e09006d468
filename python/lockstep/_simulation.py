"""A running simulation."""

import json
import os
import weakref
from collections.abc import Callable
from typing import Any, NoReturn, SupportsIndex, TypeVar

import numpy as np

from . import _core
from ._arrays import AnyArray, Floats, Ids, body_array, body_ids, floats, rows
from ._console import Console
from ._device import DeviceArray
from ._errors import InputError
from ._hooks import Bodies, Hook, force_hook, require_callable
from ._new_bodies import AddsBodies, Particles, Solids
from ._options import encoded, given, settings_of, text_of, whole_number
from ._picture import Picture
from ._readings import Binaries, Cluster, Elements, Joints, Measures
from ._scene import Scene
from ._signals import ending_deferred
from ._toml import table

Force = TypeVar("Force", bound=Callable[[Bodies], AnyArray])
Watcher = TypeVar("Watcher", bound=Callable[["Simulation"], object])

# How the engine holds options that have no value. It would not take these back.
_NOT_IN_USE = {("every", 0), *((name, "none") for name in ("kernel", "sync", "solver", "reduce"))}


def _refuse_pickling(what: str) -> NoReturn:
    raise TypeError(
        f"a {what} cannot be pickled or copied; send its Scene and settings, or save a checkpoint "
        "with sim.save('run.hdf5')"
    )


class State:
    """A simulation at one moment, with its options and forces, from `Simulation.save_state`."""

    def __init__(self, saved: _core.State, forces: list[Hook[Floats]]) -> None:
        self._saved = saved
        self._forces = forces

    def __reduce__(self) -> NoReturn:
        _refuse_pickling("State")


class Simulation(AddsBodies[Ids]):
    """A simulation, on the GPU if there is one, and otherwise on the CPU.

    `input` is a Scene, a built-in scene's name, or any file that `lockstep run` opens. The keywords
    are its options (docs/command-line.md), with underscores for dashes. With `quiet`, notes and
    progress are not printed.

    Arrays are read-only copies, in the simulation's units and the order of `ids`. The `add_`
    methods return the new bodies' ids. One thread at a time may use a Simulation.
    """

    # So that a misspelt assignment, such as `sim.velocity = v`, is an error.
    __slots__ = ("__weakref__", "_console", "_core", "_forces", "_watchers", "_writes_files")

    def __init__(
        self, input: Scene | str | os.PathLike[str], *, quiet: bool = False, **options: Any
    ) -> None:
        self._console = Console(quiet)
        self._forces: list[Hook[Floats]] = []
        self._watchers: list[Hook[object]] = []
        settings = settings_of(given(options))
        if isinstance(input, Scene):
            self._core = input._start(settings, self._console)
        else:
            name = encoded(input, "an input that is no Scene")
            self._core = _core.Simulation(name, settings, self._console)
        self._writes_files = self._core.writes_files()

    def step(self, count: SupportsIndex | float = 1, *, progress: bool = True) -> None:
        """Takes that many steps. After Ctrl-C or an error, the last whole step is kept."""
        if type(count) is not int or not 0 <= count <= 2**60:
            count = whole_number(count, "the count of steps", 0)
        self._run(count, None, bool(progress))

    def run(
        self,
        until: float | str | None = None,
        *,
        steps: SupportsIndex | float | None = None,
        progress: bool = True,
    ) -> None:
        """Steps to exactly the time `until`, or by `steps`, or to the end that the options give."""
        if steps is None:
            end = None if until is None else encoded(text_of("until", until), "until")
            self._run(None, end, bool(progress))
        elif until is None:
            self.step(steps, progress=progress)
        else:
            raise InputError("give steps or until, not both")

    def set(self, **options: Any) -> None:
        """Changes options between two steps, all of them or none."""
        self._core.set(settings_of(options))

    def get(self, option: str) -> Any:
        """The value in use, so never "auto" for a variant. None if the option has none."""
        if option.replace("_", "-") not in _core.option_names():
            raise InputError(f"no option is named {option!r}")
        return self.settings.get(option.replace("-", "_"))

    @property
    def settings(self) -> dict[str, Any]:
        """A copy of the options in use, as keywords that another Simulation takes."""
        settings: dict[str, Any] = {}
        for name, stored in self._core.settings():
            value = os.fsdecode(stored) if isinstance(stored, bytes) else stored
            if name == "at":
                settings.setdefault(name, []).append(value)
            elif value != "" and (name, value) not in _NOT_IN_USE:
                settings[name.replace("-", "_")] = value
        return settings

    @property
    def notes(self) -> list[str]:
        """What Lockstep has had to say, such as the options that it chose."""
        return list(self._console.notes)

    @property
    def time(self) -> float:
        return self._core.time()

    @property
    def step_count(self) -> int:
        """The steps taken, with those of a checkpoint that it started from."""
        return self._core.step_count()

    @property
    def body_count(self) -> int:
        return self._core.body_count()

    @property
    def ids(self) -> Ids:
        """A body keeps its id while others are added and removed, and in saved files."""
        return body_array(self._core.ids())

    def id_of(self, name: str) -> int:
        """The id of a named point mass, or of a named solid from an array."""
        return self._core.id_of(encoded(name, "a name"))

    @property
    def masses(self) -> Floats:
        return body_array(self._core.masses())

    @masses.setter
    def masses(self, value: AnyArray) -> None:
        self._assign("mass", self._core.masses(), value)

    @property
    def positions(self) -> Floats:
        return body_array(self._core.positions())

    @positions.setter
    def positions(self, value: AnyArray) -> None:
        self._assign("position", self._core.positions(), value)

    @property
    def velocities(self) -> Floats:
        return body_array(self._core.velocities())

    @velocities.setter
    def velocities(self, value: AnyArray) -> None:
        self._assign("velocity", self._core.velocities(), value)

    @property
    def orientations(self) -> Floats:
        """Unit quaternions, as w, x, y, z."""
        return body_array(self._core.orientations())

    @orientations.setter
    def orientations(self, value: AnyArray) -> None:
        self._assign("orientation", self._core.orientations(), value)

    @property
    def angular_velocities(self) -> Floats:
        """In radians per unit of time, in the world's axes."""
        return body_array(self._core.angular_velocities())

    @angular_velocities.setter
    def angular_velocities(self, value: AnyArray) -> None:
        self._assign("angular_velocity", self._core.angular_velocities(), value)

    @property
    def accelerations(self) -> Floats:
        """From mutual gravity and added forces, without contact and the uniform field."""
        return body_array(self._core.accelerations())

    @property
    def potentials(self) -> Floats:
        """For a unit of mass, from mutual gravity and the scene's potentials."""
        return body_array(self._core.potentials())

    @property
    def device_positions(self) -> DeviceArray:
        """A copy for DLPack, which stays on the GPU if the simulation runs there."""
        return DeviceArray(self._core.device_positions() or self._core.positions())

    @property
    def device_velocities(self) -> DeviceArray:
        """As `device_positions`."""
        return DeviceArray(self._core.device_velocities() or self._core.velocities())

    def update(
        self,
        ids: AnyArray,
        *,
        mass: AnyArray | None = None,
        position: AnyArray | None = None,
        velocity: AnyArray | None = None,
        orientation: AnyArray | None = None,
        angular_velocity: AnyArray | None = None,
    ) -> None:
        """Changes the bodies with these ids. Each value has a row for each, or one for all."""
        chosen = body_ids(ids)

        def checked(value: AnyArray | None, name: str, width: int | None) -> Floats | None:
            return None if value is None else rows(value, name, len(chosen), width)

        edit = _core.Edit()
        edit.update(
            chosen,
            checked(mass, "mass", None),
            checked(position, "position", 3),
            checked(velocity, "velocity", 3),
            checked(orientation, "orientation", 4),
            checked(angular_velocity, "angular_velocity", 3),
        )
        if len(chosen) > 0:
            self._core.apply(edit)

    def remove(self, ids: AnyArray) -> None:
        """Removes the bodies with these ids. The others keep their ids and their order.

        A body takes its joints with it, and a measure of it or of them reads 0 from then on.
        """
        chosen = body_ids(ids)
        edit = _core.Edit()
        edit.remove(chosen)
        # Even an empty edit would start the errors of `report` anew.
        if len(chosen) > 0:
            self._core.apply(edit)

    def edit(self, verb: str, /, **keys: Any) -> None:
        """Makes one of the window's edits, such as `edit("change", friction=0.1)`."""
        self._core.edit(encoded(verb, "the edit"), encoded(table(keys), verb))

    def cue_motions(self) -> None:
        """Starts the scene's motions that have `on_cue`, such as the hourglass's turn."""
        self._core.cue_motions()

    def add_force(self, force: Force) -> Force:
        """Adds `force(bodies)`, which returns accelerations: (N, 3), or (3,) for all the bodies.

        It is called once or more in each step, and must not use the Simulation. Files do not keep
        it.
        """
        hook = force_hook(force)
        # Kept first, since Ctrl-C may be raised after the engine has taken it.
        self._forces.append(hook)
        self._core.add_force(hook)
        return force

    def remove_forces(self) -> None:
        self._core.remove_forces()
        self._forces = []

    def watch(self, watcher: Watcher, every: SupportsIndex = 1) -> Watcher:
        """Calls `watcher(sim)` between steps, whenever `step_count` is a multiple of `every`.

        It may read and change the Simulation, but not step it.
        """
        require_callable(watcher, "a watcher")
        # Weak, so that dropping the Simulation frees its memory at once.
        simulation: Callable[[], Any] = weakref.ref(self)
        hook = Hook(lambda: watcher(simulation()))
        self._core.watch(whole_number(every, "every", 1), hook)
        self._watchers.append(hook)
        return watcher

    def remove_watchers(self) -> None:
        self._watchers = []

    def save_state(self) -> State:
        """Keeps the present state in memory, for `restore`."""
        return State(self._core.save_state(), list(self._forces))

    def restore(self, state: State) -> None:
        """Goes back to a state. The same steps then follow it, bit for bit."""
        if not isinstance(state, State):
            raise InputError(f"restore takes a State from save_state, not {type(state).__name__}")
        # Both are kept until it is certain which the engine has.
        self._forces += state._forces
        self._core.restore(state._saved)
        self._forces = list(state._forces)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the bodies as .csv, .tipsy, .hdf5 (a checkpoint), .vtkhdf, .vtu or .dump."""
        self._core.save(encoded(path, "the file"))

    def report(self) -> dict[str, Any]:
        """What `lockstep run --json` prints. Its errors count from the start or the last edit."""
        report: dict[str, Any] = json.loads(self._core.report())
        return report

    def measures(self) -> Measures:
        """What the scene's measures have read, with a row for every `measures_every` steps."""
        steps, times, columns = self._core.measures()
        measures = Measures(steps, times, {}, {})
        for name, quantity, average, values in columns:
            measures.series.setdefault(name, {})[quantity] = values
            measures.averages.setdefault(name, {})[quantity] = average
        return measures

    def joints(self) -> Joints:
        """The loads and the coordinates of the joints and ropes, after the last step."""
        return Joints(*self._core.joints())

    def elements(self) -> Elements:
        """The osculating orbits of all the other bodies, about the heaviest one."""
        return Elements(*self._core.elements())

    def cluster(self) -> Cluster:
        """The core, the bound mass and the hard binaries of the bodies that have mass."""
        center, core, bound, half, relaxation, binaries = self._core.cluster()
        return Cluster(center, core, bound, half, relaxation, Binaries(*binaries))

    def counters(self) -> dict[str, Any]:
        """The GPU's counters for the running force kernel, and in `limit` what holds it back."""
        return self._core.counters()

    def picture(self, size: tuple[int, int] | str | None = None, **options: Any) -> Picture:
        """Draws the bodies, at a `size` of (width, height). It needs no display.

        `supersample` and the options of the view, such as `camera`, apply only to this picture.
        """
        pixels, width = self._core.picture(settings_of(given({"size": size, **options})))
        return pixels.reshape(-1, width, 3).view(Picture)

    def show(self, **options: Any) -> None:
        """Opens the window on this simulation, and returns when it is closed.

        It takes the window's options, such as `size`, `frames` and `video`, and those of `set`. If
        you restart in the window or open another scene, this simulation stays as it then is.
        """
        failures: list[BaseException] = []
        hooks: list[Hook[Any]] = [*self._forces, *self._watchers]
        earlier = [hook.failures for hook in hooks]
        try:
            for hook in hooks:
                hook.failures = failures
            self._core.show(settings_of(given(options)))
        finally:
            for hook, before in zip(hooks, earlier, strict=True):
                hook.failures = before
        if failures:
            raise failures[0]

    def __repr__(self) -> str:
        try:
            now = f"of {self.body_count} bodies at time {self.time:g}, step {self.step_count}"
        except InputError:
            now = "in use"
        return f"<lockstep.Simulation {now}>"

    def _repr_png_(self) -> bytes | None:
        try:
            return self.picture((640, 360))._repr_png_()
        except (InputError, RuntimeError):
            return None  # The notebook then shows the text.

    def __reduce__(self) -> NoReturn:
        _refuse_pickling("Simulation")

    def _run(self, steps: int | None, until: bytes | None, progress: bool) -> None:
        if not self._writes_files:
            self._core.run(steps, until, progress)
            return
        with ending_deferred():
            self._core.run(steps, until, progress)

    def _add(self, bodies: Particles | Solids) -> Ids:
        edit = _core.Edit()
        if isinstance(bodies, Solids):
            bodies.add_to(edit, self._core.default_surface())
        else:
            bodies.add_to(edit)
        return self._core.apply(edit)

    def _assign(self, name: str, old: Floats, value: AnyArray) -> None:
        new = floats(value, name)
        if new.shape not in (old.shape, ()):
            raise InputError(f"the {name} array must have the shape {old.shape}, not {new.shape}")
        new = np.broadcast_to(new, old.shape)
        # Only what differs is sent, so that a fixed body or a point mass may be left as it is.
        differs = new != old if old.ndim == 1 else (new != old).any(axis=1)
        self.update(self._core.ids()[differs], **{name: new[differs]})
