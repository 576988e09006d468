"""One frictional contact problem, as `lockstep solve` solves it."""

import json
import math
import warnings
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import AnyArray, Floats, Ids, floats, rows
from ._console import Console
from ._errors import InputError
from ._options import given, settings_of


@dataclass(frozen=True, eq=False)
class Solution:
    """The percussions `r`, the velocities `u`, and what `solve --json` prints."""

    r: Floats = field(repr=False)
    u: Floats = field(repr=False)
    history: Floats = field(repr=False)  # a row for each check: iteration, ms and residual
    multipliers: Floats = field(repr=False)  # λ, one for each equality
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
    rolling_friction: bool = False
    equalities: int = 0


class _Matrix(NamedTuple):
    shape: tuple[int, ...]
    row: Ids
    column: Ids
    values: Floats


def _matrix(value: Any, name: str) -> _Matrix:
    if hasattr(value, "tocoo"):
        coo = value.tocoo()
        row, column = (floats(index, name).astype(np.int64) for index in (coo.row, coo.col))
        matrix = _Matrix(coo.shape, row, column, floats(coo.data, name))
    else:
        dense = floats(value, name)
        flat = np.atleast_2d(dense)
        *_, row, column = (index.astype(np.int64) for index in flat.nonzero())
        matrix = _Matrix(dense.shape, row, column, flat[flat != 0])
    if len(matrix.shape) != 2:
        raise InputError(f"{name} must be a matrix, but its shape is {matrix.shape}")
    # SciPy checks this only when it makes a matrix.
    for index, size in zip((matrix.row, matrix.column), matrix.shape, strict=True):
        if ((index < 0) | (index >= size)).any():
            raise InputError(f"{name} has an entry outside its shape")
    _finite(matrix.values, name)
    return matrix


def _finite(array: Floats, name: str) -> Floats:
    if not np.isfinite(array).all():
        raise InputError(f"{name} must be finite")
    return array


def _for_each_contact(value: AnyArray, name: str, contacts: int, width: int) -> Floats:
    array = floats(value, name)
    size = width * contacts
    if array.shape not in ((size,), (size, 1), (contacts, width)):
        raise InputError(f"{name} must have the shape ({size},), to go with W, not {array.shape}")
    return _finite(array, name).reshape(-1)


def _friction(value: AnyArray, name: str, contacts: int) -> Floats:
    friction = _finite(rows(value, name, contacts), name)
    if (friction < 0).any():
        raise InputError(f"{name} must not be negative")
    return friction


def _with_equalities(W: _Matrix, V: _Matrix, R: _Matrix, equalities: int) -> _Matrix:
    """The matrix [[W, V], [V.T, R]]."""
    first = W.shape[0]
    for name, matrix, shape in ("V", V, (first, equalities)), ("R", R, (equalities, equalities)):
        if matrix.shape != shape:
            raise InputError(
                f"{name} must have the shape {shape}, to go with W and s, not {matrix.shape}"
            )
    return _Matrix(
        (first + equalities,) * 2,
        np.concatenate([W.row, V.row, first + V.column, first + R.row]),
        np.concatenate([W.column, first + V.column, V.row, first + R.column]),
        np.concatenate([W.values, V.values, V.values, R.values]),
    )


def solve(
    W: Any,
    q: AnyArray,
    mu: AnyArray,
    *,
    mu_r: AnyArray | None = None,
    V: Any = None,
    R: Any = None,
    s: AnyArray | None = None,
    guess: AnyArray | None = None,
    **options: Any,
) -> Solution:
    """Finds r such that r and u = W r + q obey Signorini's and Coulomb's laws.

    This is FCLIB's local form: three rows for each contact, the normal first. Matrices are dense or
    from scipy.sparse, and `mu` has a coefficient for each contact, or one for all. With the rolling
    friction `mu_r`, each contact has two more rows. `V`, `R` and `s` add equality constraints:
    u = W r + V λ + q and V.T r + R λ + s = 0. The options are those of `lockstep solve`. It warns
    if it has not converged.
    """
    matrix = _matrix(W, "W")
    size = matrix.shape[0]
    width, word = (3, "three") if mu_r is None else (5, "five")
    if matrix.shape[1] != size or size % width != 0:
        raise InputError(f"W must be square, with {word} rows for each contact, not {matrix.shape}")
    contacts = size // width
    constant = _for_each_contact(q, "q", contacts, width)
    friction = _friction(mu, "mu", contacts)
    rolling = np.zeros(0) if mu_r is None else _friction(mu_r, "mu_r", contacts)
    if V is not None and R is not None and s is not None:
        offsets = _finite(floats(s, "s"), "s").reshape(-1)
        matrix = _with_equalities(matrix, _matrix(V, "V"), _matrix(R, "R"), offsets.size)
        constant = np.concatenate([constant, offsets])
    elif V is not None or R is not None or s is not None:
        raise InputError("equality constraints need all of V, R and s")
    start = np.zeros_like(constant)
    if guess is not None:
        start[:size] = _for_each_contact(guess, "guess", contacts, width)

    _, row, column, values = matrix
    settings = settings_of(given(options))
    text, unknowns, history, failure = _core.solve(
        row, column, values, constant, friction, rolling, start, settings, Console(quiet=False)
    )
    if failure:
        warnings.warn(failure, RuntimeWarning, stacklevel=2)
    facts = json.loads(text)
    if facts["residual"] is None:  # JSON has no NaN
        facts["residual"] = math.nan
    u = constant + np.bincount(row, values * unknowns[column], minlength=unknowns.size)
    return Solution(unknowns[:size], u[:size], history, unknowns[size:], **facts)
