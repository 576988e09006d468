"""A scene built in Python: the tables of a scene file, and bodies from arrays."""

import copy
import re
from dataclasses import dataclass
from typing import Any

from . import _core, _toml
from ._arrays import rows
from ._console import Console
from ._errors import InputError
from ._new_bodies import AddsBodies, Particles, Solids
from ._options import given, texts_of


@dataclass
class _Table:
    origin: str  # the call that made it, for messages
    lines: list[str]


class Scene(AddsBodies[None]):
    """What to simulate. It is plain data, so it pickles and can start many simulations.

    The keywords are those of `set_world`. Each `add_` method in the singular takes the keys of the
    table of that name in a scene file (docs/scenes.md), and they are checked when a Simulation is
    made.

    The bodies get the ids 0, 1, 2 and so on in four groups, each in the order of its calls:

    1. `add_sphere`, `add_box`, `add_capsule`, `add_hull`, `add_compound`, `add_pyramid`,
       `add_pile`, `add_fill`, `add_rubble`, `add_packing`
    2. `add_spheres`, `add_boxes`, `add_capsules`
    3. `add_system`, `add_body`
    4. `add_particles`
    """

    def __init__(self, **world: Any) -> None:
        self._world: dict[str, str] = {}
        self._options: dict[str, str] = {}
        self._tables: list[_Table] = []
        self._calls: dict[str, int] = {}
        self._arrays: list[Particles | Solids] = []
        self._surface = {"friction": 0.5, "restitution": 0.0}
        self.set_world(**world)

    def set_world(self, **keys: Any) -> None:
        """Sets `gravity`, the `periodic` sides, and the keys of the default material."""
        keys = given(keys)
        self._world |= {key: _toml.entry(key, value) for key, value in keys.items()}
        for key in self._surface.keys() & keys.keys():
            self._surface[key] = float(rows(keys[key], key, 1)[0])

    def set_options(self, **options: Any) -> None:
        """Sets the scene's own options, such as its `units`. A Simulation's override them."""
        for keyword, value in given(options).items():
            name = keyword.replace("_", "-")
            texts = [text for _, text in texts_of({name: value})]
            self._options[name] = _toml.entry(name, texts if name == "at" else texts[0])

    def add_material(self, name: str, **keys: Any) -> None:
        """Names a material.

        It has `friction`, `rolling_friction`, `spinning_friction`, `restitution`, `density` and
        `color`.
        """
        self._add_table("material", keys, f"[material.{_toml.quoted(str(name))}]")

    def add_pair(self, **keys: Any) -> None:
        """Sets any of the frictions, or the `restitution`, between two `materials`."""
        self._add_table("pair", keys)

    def add_sphere(self, **keys: Any) -> None:
        """Needs `position`, `radius`, and `mass` or `density`."""
        self._add_table("sphere", keys)

    def add_box(self, **keys: Any) -> None:
        """Needs `position`, `half_extents`, and `mass` or `density`."""
        self._add_table("box", keys)

    def add_capsule(self, **keys: Any) -> None:
        """Needs `position`, `radius`, `half_length`, and `mass` or `density`."""
        self._add_table("capsule", keys)

    def add_hull(self, **keys: Any) -> None:
        """Adds a convex solid around `points`, (N, 3), or a `file`. Needs `mass` or `density`."""
        self._add_table("hull", keys)

    def add_compound(self, **keys: Any) -> None:
        """Adds one solid of several `parts`, or a `file` of spheres. Needs `mass` or `density`."""
        self._add_table("compound", keys)

    def add_pyramid(self, **keys: Any) -> None:
        """Stacks boxes. Needs `position`, `levels`, `half_extents`, and `mass` or `density`."""
        self._add_table("pyramid", keys)

    def add_plane(self, **keys: Any) -> None:
        """Adds a half-space. Needs `point` and the outward `normal`."""
        self._add_table("plane", keys)

    def add_vessel(self, **keys: Any) -> None:
        """Adds a shell of revolution. Needs a `profile` of (radius, height) pairs."""
        self._add_table("vessel", keys)

    def add_mesh(self, **keys: Any) -> None:
        """Adds a wall from a `file`, a `profile`, a `screw`, or `vertices` and `triangles`."""
        self._add_table("mesh", keys)

    def add_joint(self, **keys: Any) -> None:
        """Needs a `kind` and `bodies`: two numbers or names, or one that is joined to the world."""
        self._add_table("joint", keys)

    def add_rope(self, **keys: Any) -> None:
        """Ties a `body`, by its number or the name that a table gave it, to an `anchor`."""
        self._add_table("rope", keys)

    def add_pile(self, **keys: Any) -> None:
        """Packs `count` spheres in a bin."""
        self._add_table("pile", keys)

    def add_fill(self, **keys: Any) -> None:
        """Scatters `count` grains of a `radius` in a region, such as a `box` or a `mesh`."""
        self._add_table("fill", keys)

    def add_rubble(self, **keys: Any) -> None:
        """Packs `count` spheres into a ball of a `center` and a `radius`."""
        self._add_table("rubble", keys)

    def add_packing(self, **keys: Any) -> None:
        """Adds the grains of a `file`: from LAMMPS or LIGGGHTS, a table, or an earlier run."""
        self._add_table("packing", keys)

    def add_inlet(self, **keys: Any) -> None:
        """Pours grains of a `radius` into a `box`, `ball` or `cylinder`, at a `rate`."""
        self._add_table("inlet", keys)

    def add_outlet(self, **keys: Any) -> None:
        """Removes the solids that enter a `box`, `ball` or `cylinder`, or pass a `plane`."""
        self._add_table("outlet", keys)

    def add_measure(self, **keys: Any) -> None:
        """Measures a `wall`, `body`, `joint`, `flow`, `heap` or region: see Simulation.measures."""
        self._add_table("measure", keys)

    def add_system(self, **keys: Any) -> None:
        """Adds the point masses of a built-in `scene`, or of a `file`."""
        self._add_table("system", keys)

    def add_body(self, **keys: Any) -> None:
        """Adds one point mass. Unlike `add_particles`, it takes quantities such as "1 Msun"."""
        self._add_table("body", keys)

    def add_potential(self, **keys: Any) -> None:
        """Adds an external potential of some `kind`, which acts on point masses."""
        self._add_table("potential", keys)

    def __copy__(self) -> "Scene":
        """A copy that can be added to without changing this scene."""
        other = type(self)()
        vars(other).update({name: copy.copy(value) for name, value in vars(self).items()})
        return other

    def __repr__(self) -> str:
        bodies = sum(len(each.mass) for each in self._arrays)
        return f"<lockstep.Scene of {len(self._tables)} tables and {bodies} bodies from arrays>"

    def _add(self, bodies: Particles | Solids) -> None:
        self._arrays.append(bodies)

    def _add_table(self, kind: str, keys: dict[str, Any], header: str | None = None) -> None:
        entries = [_toml.entry(key, value) for key, value in given(keys).items()]
        self._calls[kind] = self._calls.get(kind, 0) + 1
        origin = f"call {self._calls[kind]} of add_{kind}"
        self._tables.append(_Table(origin, [header or f"[[{kind}]]", *entries]))

    def _start(self, settings: list[tuple[bytes, bytes]], console: Console) -> _core.Simulation:
        tables = [_Table("set_options", ["[options]", *self._options.values()]), *self._tables]
        if self._world:
            tables.append(_Table("set_world", ["[world]", *self._world.values()]))
        text = "\n".join(line for table in tables for line in table.lines)
        bodies = _core.Edit()
        for each in self._arrays:
            if isinstance(each, Solids):
                each.add_to(bodies, (self._surface["friction"], self._surface["restitution"]))
            else:
                each.add_to(bodies)
        try:
            return _core.Simulation(text.encode(errors="surrogatepass"), bodies, settings, console)
        except InputError as error:
            # The user has never seen the lines that the message counts.
            origins = [table.origin for table in tables for _ in table.lines]
            message = re.sub(
                r"^the scene: line (\d+)",
                lambda found: f"the scene: {origins[int(found[1]) - 1]}",
                str(error),
            )
            raise InputError(message) from None
