"""One frictional contact problem, as `lockstep solve` solves it."""

import json
import math
import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _core
from ._arrays import AnyArray, Floats, Ids, floats, rows
from ._console import Console
from ._errors import InputError
from ._options import given, settings_of


@dataclass(frozen=True, eq=False)
class Solution:
    """The percussions `r`, the velocities `u = W r + q`, and what `solve --json` prints."""

    r: Floats = field(repr=False)
    u: Floats = field(repr=False)
    history: Floats = field(repr=False)  # a row for each check: iteration, ms and residual
    contacts: int
    backend: str
    solver: str
    precision: str
    iterations: int
    residual: float
    converged: bool
    diverged: bool
    out_of_time: bool
    ms: float


def _entries(W: Any) -> tuple[tuple[int, ...], Ids, Ids, Floats]:
    if hasattr(W, "tocoo"):
        W = W.tocoo()
        row, column = (floats(index, "W").astype(np.int64) for index in (W.row, W.col))
        return W.shape, row, column, floats(W.data, "W")
    dense = floats(W, "W")
    if dense.ndim != 2:
        raise InputError(f"W must be a matrix, but its shape is {dense.shape}")
    row, column = (index.astype(np.int64) for index in dense.nonzero())
    return dense.shape, row, column, dense[row, column]


def _for_each_contact(value: AnyArray, name: str, contacts: int) -> Floats:
    array = floats(value, name)
    if array.shape not in ((3 * contacts,), (3 * contacts, 1), (contacts, 3)):
        raise InputError(
            f"{name} must have the shape ({3 * contacts},), to go with W, not {array.shape}"
        )
    return array.reshape(contacts, 3)


def solve(
    W: Any, q: AnyArray, mu: AnyArray, *, guess: AnyArray | None = None, **options: Any
) -> Solution:
    """Finds r such that r and u = W r + q obey Signorini's and Coulomb's laws.

    This is FCLIB's local form: three rows for each contact, the normal first. `W` is dense or from
    scipy.sparse, and `mu` has a coefficient for each contact, or one for all. The options are those
    of `lockstep solve`. It warns if it has not converged.
    """
    shape, row, column, values = _entries(W)
    if len(shape) != 2 or shape[0] != shape[1] or shape[0] % 3 != 0:
        raise InputError(f"W must be square, with three rows for each contact, not {shape}")
    contacts = shape[0] // 3
    # SciPy checks this only when it makes a matrix.
    if any(((index < 0) | (index >= shape[0])).any() for index in (row, column)):
        raise InputError("W has an entry outside its shape")
    constant = _for_each_contact(q, "q", contacts)
    friction = rows(mu, "mu", contacts)
    start = (
        np.zeros_like(constant) if guess is None else _for_each_contact(guess, "guess", contacts)
    )
    for name, array in ("W", values), ("q", constant), ("mu", friction), ("guess", start):
        if not np.isfinite(array).all():
            raise InputError(f"{name} must be finite")
    if (friction < 0).any():
        raise InputError("mu must not be negative")

    settings = settings_of(given(options))
    text, percussions, history, failure = _core.solve(
        row, column, values, constant, friction, start, settings, Console(quiet=False)
    )
    if failure:
        warnings.warn(failure, RuntimeWarning, stacklevel=2)
    facts = json.loads(text)
    if facts["residual"] is None:  # JSON has no NaN
        facts["residual"] = math.nan
    r = percussions.reshape(-1)
    u = constant.reshape(-1) + np.bincount(row, values * r[column], minlength=r.size)
    return Solution(r, u, history, **facts)
