"""Python values as TOML, each on one line."""

import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._device import on_host
from ._errors import InputError
from ._options import has_unit


def quoted(text: str) -> str:
    return '"' + re.sub(r'["\\\x00-\x1f\x7f]', lambda found: f"\\u{ord(found[0]):04x}", text) + '"'


def entry(key: str, value: Any) -> str:
    return f"{quoted(key)} = {_value(key, value)}"


def table(keys: Mapping[Any, Any]) -> str:
    return "{" + ", ".join(entry(str(name), each) for name, each in keys.items()) + "}"


def _value(key: str, value: Any) -> str:
    if has_unit(value):
        return quoted(str(value)) if np.ndim(value) == 0 else _value(key, list(value))
    value = on_host(value)
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float | np.floating):
        return str(value)
    if isinstance(value, str | os.PathLike):
        # The simulation may be made in another folder, as by a worker.
        return quoted(os.path.join(os.getcwd() if key == "file" else "", os.fsdecode(value)))
    if isinstance(value, Mapping):
        return table(value)
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_value(key, each) for each in value) + "]"
    raise InputError(f"{key} cannot be {value!r}")
