"""What a scene's measures and joints read, and its bodies' orbits. See docs/python.md."""

from dataclasses import dataclass

from ._arrays import Floats, Ids


@dataclass(frozen=True, eq=False)
class Measures:
    """By a measure's name and then its quantity, as in `averages["heap"]["angle"]`."""

    steps: Ids  # at the end of each row
    times: Floats
    series: dict[str, dict[str, Floats]]  # each row is the average since the row before
    averages: dict[str, dict[str, float]]  # from the measure's `start` until now


@dataclass(frozen=True, eq=False)
class Joints:
    """What the joints and ropes did in the last step, with a row for each, in the scene's order."""

    names: list[str]  # empty for a joint that has none
    bodies: Ids  # the last of its `bodies`, on which the force and the torque act
    forces: Floats
    torques: Floats  # about the anchor
    coordinates: Floats  # a hinge's angle in radians, a slider's travel, or a distance
    drives: Floats  # the motor's torque or force along that coordinate


@dataclass(frozen=True, eq=False)
class Elements:
    """Osculating orbits, with a row for each body but the heaviest. Angles are in degrees."""

    ids: Ids
    a: Floats  # negative for a hyperbola, and infinite for a parabola
    e: Floats
    i: Floats
    node: Floats  # the longitude of the ascending node
    periapsis: Floats  # the argument, from that node
    mean_anomaly: Floats
    pericentre: Floats


@dataclass(frozen=True, eq=False)
class Binaries:
    """The pairs that are bound by more than kT, with the hardest first."""

    first: Ids
    second: Ids
    a: Floats
    e: Floats
    hardness: Floats  # the binding energy over kT, two thirds of a star's mean kinetic energy


@dataclass(frozen=True, eq=False)
class Cluster:
    """What is usually reported of a star cluster."""

    center: Floats
    core_radius: float
    bound_mass: float
    half_mass_radius: float  # this and the relaxation time are of the bound stars
    relaxation_time: float
    binaries: Binaries
