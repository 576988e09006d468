"""Judges force kernels of your own."""

import json
import os
from typing import Any

from . import _core
from ._console import Console
from ._options import encoded, given, settings_of


def check(
    *files: str | os.PathLike[str],
    bodies: int | None = None,
    device: int | None = None,
    threads: int | None = None,
) -> list[dict[str, Any]]:
    """The `results` of `lockstep check --json`, for .cu and .cpp files or folders of them.

    It compiles them and runs them, in a child process. Each is timed on `bodies` bodies.
    """
    paths = [encoded(file, "a kernel's file") for file in files]
    settings = settings_of(given({"bodies": bodies, "device": device, "threads": threads}))
    results: list[dict[str, Any]] = json.loads(_core.check(paths, settings, Console(quiet=True)))
    return results
