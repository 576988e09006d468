"""Adding bodies from arrays, which works alike for a Scene and a running Simulation."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypedDict, TypeVar, Unpack

import numpy as np

from . import _core
from ._arrays import AnyArray, Floats, floats, rows
from ._errors import InputError
from ._options import encoded

Added = TypeVar("Added")
Names: TypeAlias = str | Iterable[str] | None


@dataclass(eq=False)
class Particles:
    mass: Floats
    position: Floats
    velocity: Floats
    softening: Floats | None
    radius: Floats
    name: list[bytes] | None

    def add_to(self, edit: _core.Edit) -> None:
        sizes = self.softening, self.radius
        edit.add_particles(self.mass, self.position, self.velocity, *sizes, self.name)


@dataclass(eq=False)
class Solids:
    size: Floats  # of one column for spheres, two for capsules and three for boxes
    mass: Floats
    position: Floats
    velocity: Floats
    orientation: Floats
    angular_velocity: Floats
    friction: Floats | None
    restitution: Floats | None
    rolling_friction: Floats | None
    spinning_friction: Floats | None
    name: list[bytes] | None

    def add_to(self, edit: _core.Edit, default_surface: tuple[float, float]) -> None:
        surface = None
        turning = self.rolling_friction, self.spinning_friction
        if any(each is not None for each in (self.friction, self.restitution, *turning)):
            surface = np.full((len(self.mass), 2), default_surface, dtype=np.float64)
            for column, values in enumerate((self.friction, self.restitution)):
                if values is not None:
                    surface[:, column] = values
        motion = self.position, self.velocity, self.orientation, self.angular_velocity
        edit.add_solids(self.size, self.mass, *motion, surface, *turning, self.name)


class SolidKeywords(TypedDict, total=False):
    """Give `mass` or `density`. Each has a row for each body, or one for all."""

    mass: AnyArray | None
    density: AnyArray | None
    velocity: AnyArray | None
    orientation: AnyArray | None  # quaternions, as w, x, y, z
    angular_velocity: AnyArray | None
    friction: AnyArray | None
    restitution: AnyArray | None
    rolling_friction: AnyArray | None  # these two are lengths
    spinning_friction: AnyArray | None
    name: Names


def _positions(position: AnyArray) -> Floats:
    array = floats(position, "position")
    if array.ndim not in (1, 2) or array.shape[-1] != 3:
        raise InputError(f"position must have the shape (N, 3) or (3,), not {array.shape}")
    return array.reshape(-1, 3)


def _names(name: Names, count: int) -> list[bytes] | None:
    if name is None:
        return None
    names = list(name) if isinstance(name, Iterable) and not isinstance(name, str) else [name]
    if len(names) != count:
        raise InputError(f"name must have one entry for each of the {count} bodies")
    return [encoded(each, "a name") for each in names]


def _solids(position: Floats, size: Floats, volume: Floats, keys: SolidKeywords) -> Solids:
    known = SolidKeywords.__annotations__
    if unknown := [key for key in keys if key not in known]:
        raise InputError(f"an array of solids has no {unknown[0]}; it has {', '.join(known)}")
    count = len(position)

    def numbers(name: str) -> Floats | None:
        value = keys.get(name)
        return None if value is None else rows(value, name, count)  # type: ignore[arg-type]

    def vectors(name: str, default: tuple[float, ...]) -> Floats:
        value = keys.get(name)
        return rows(default if value is None else value, name, count, len(default))  # type: ignore[arg-type]

    mass, density = numbers("mass"), numbers("density")
    if mass is None and density is not None:
        mass = density * volume
    elif mass is None or density is not None:
        raise InputError("give the solids either a mass or a density")
    return Solids(
        size,
        mass,
        position,
        vectors("velocity", (0, 0, 0)),
        vectors("orientation", (1, 0, 0, 0)),
        vectors("angular_velocity", (0, 0, 0)),
        numbers("friction"),
        numbers("restitution"),
        numbers("rolling_friction"),
        numbers("spinning_friction"),
        _names(keys.get("name"), count),
    )


class AddsBodies(ABC, Generic[Added]):
    """`position` is (N, 3), or (3,) for one body. All else has N rows too, or one for all."""

    __slots__ = ()

    @abstractmethod
    def _add(self, bodies: Particles | Solids) -> Added: ...

    def add_particles(
        self,
        mass: AnyArray,
        position: AnyArray,
        velocity: AnyArray | None = None,
        *,
        softening: AnyArray | None = None,
        radius: AnyArray = 0,
        name: Names = None,
    ) -> Added:
        """Adds point masses. `position` is (N, 3), or (3,) for one. `radius` is for mergers."""
        positions = _positions(position)
        count = len(positions)
        return self._add(
            Particles(
                rows(mass, "mass", count),
                positions,
                rows((0, 0, 0) if velocity is None else velocity, "velocity", count, 3),
                None if softening is None else rows(softening, "softening", count),
                rows(radius, "radius", count),
                _names(name, count),
            )
        )

    def add_spheres(
        self, *, position: AnyArray, radius: AnyArray, **keys: Unpack[SolidKeywords]
    ) -> Added:
        """Adds solid spheres from arrays. Give them a `mass` or a `density`."""
        positions = _positions(position)
        r = rows(radius, "radius", len(positions))
        return self._add(_solids(positions, r.reshape(-1, 1), 4 / 3 * np.pi * r**3, keys))

    def add_capsules(
        self,
        *,
        position: AnyArray,
        radius: AnyArray,
        half_length: AnyArray,
        **keys: Unpack[SolidKeywords],
    ) -> Added:
        """Adds solid capsules from arrays, each along its own z axis."""
        positions = _positions(position)
        r = rows(radius, "radius", len(positions))
        h = rows(half_length, "half_length", len(positions))
        volume = np.pi * r**2 * (2 * h + 4 / 3 * r)
        return self._add(_solids(positions, np.column_stack((r, h)), volume, keys))

    def add_boxes(
        self, *, position: AnyArray, half_extents: AnyArray, **keys: Unpack[SolidKeywords]
    ) -> Added:
        """Adds solid boxes from arrays."""
        positions = _positions(position)
        size = rows(half_extents, "half_extents", len(positions), 3)
        return self._add(_solids(positions, size, 8 * size.prod(axis=1), keys))
