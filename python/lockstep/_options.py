"""Keywords as the command line's options, which the engine then parses as it does flags."""

import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any, SupportsIndex

import numpy as np

from ._errors import InputError


def encoded(text: str | os.PathLike[str], name: str) -> bytes:
    if not isinstance(text, str | os.PathLike):
        raise InputError(f"{name} must be text or a path, not {type(text).__name__}")
    result = os.fsencode(text)
    if b"\0" in result:
        raise InputError(f"{name} must not contain a null character")
    return result


def whole_number(value: SupportsIndex | float, name: str, least: int) -> int:
    """Also takes a float that is whole, such as 1e6."""
    try:
        is_whole_float = isinstance(value, float | np.floating) and float(value).is_integer()
        number = int(value) if is_whole_float else operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= 2**60:
        raise InputError(f"{name} must be from {least} to 2^60, not {number}")
    return number


def has_unit(value: object) -> bool:
    """As an array of astropy, pint, unyt or pynbody has."""
    return any(getattr(value, name, None) is not None for name in ("unit", "units"))


def text_of(name: str, value: Any) -> str:
    """The value as it would follow the option's flag."""
    if has_unit(value):
        return str(value)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return f"{value:.0f}"
    if isinstance(value, int | float | np.floating):
        return str(value)
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return ",".join(f"{key}={text_of(name, each)}" for key, each in value.items()) or "none"
    if isinstance(value, list | tuple):
        separator = "x" if name in ("size", "capture-size") else ","
        return separator.join(text_of(name, each) for each in value)
    raise InputError(f"{name} cannot be {value!r}")


def _scheduled_changes(at: Any) -> Iterable[str]:
    if isinstance(at, Mapping):
        at = list(at.items())
    elif not isinstance(at, list | tuple) or (at and not isinstance(at[0], str | list | tuple)):
        at = [at]
    for entry in at:
        match entry:
            case str():
                yield entry
            case (step, Mapping() as changes):
                for name, text in texts_of(changes):
                    yield f"{text_of('at', step)}:{name}={text}"
            case (step, str() as name, value):
                yield from _scheduled_changes({step: {name: value}})
            case _:
                raise InputError(
                    "at takes entries like '100:kernel=tree' or (100, 'kernel', 'tree'), "
                    f"or a dict like {{100: {{'kernel': 'tree'}}}}, not {entry!r}"
                )


def texts_of(options: Mapping[str, Any]) -> Iterable[tuple[str, str]]:
    for keyword, value in options.items():
        name = str(keyword).replace("_", "-")
        if name in ("at", "keyframe"):
            yield from ((name, change) for change in _scheduled_changes(value))
        else:
            yield name, text_of(name, value)


def settings_of(options: Mapping[str, Any]) -> list[tuple[bytes, bytes]]:
    return [(encoded(name, "an option"), encoded(text, name)) for name, text in texts_of(options)]


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """Without those that are None, which leaves them at their defaults."""
    return {name: value for name, value in options.items() if value is not None}
