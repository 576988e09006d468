"""Starts the `lockstep` command. It is outside the package, so that it need not import NumPy."""

import os
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(__file__).parent / "lockstep" / "bin" / "lockstep"

# By how a library's name begins. These are the packages that a build needs, since the names of the
# bare libraries' packages change with each release of Debian.
PACKAGES = {
    "libassimp": "libassimp-dev",
    "libEGL": "libegl-dev",
    "libfmt": "libfmt-dev",
    "libGL": "libopengl-dev",
    "libGLEW": "libglew-dev",
    "libglfw": "libglfw3-dev",
    "libgomp": "libgomp1",
    "libhdf5": "libhdf5-dev",
    "libhwy": "libhwy-dev",
    "libomp": "libomp-dev",
    "libOpenGL": "libopengl-dev",
    "libqhull": "libqhull-dev",
    "libstb": "libstb-dev",
    "libtomlplusplus": "libtomlplusplus-dev",
    "libz.": "zlib1g-dev",
}


def missing_libraries() -> str | None:
    """Says which system libraries are missing, and what to install. The module needs the same."""
    # With this variable, the loader lists the libraries and does not run the program.
    listing = subprocess.run(
        [PROGRAM],
        env={**os.environ, "LD_TRACE_LOADED_OBJECTS": "1"},
        capture_output=True,
        text=True,
        errors="replace",
    ).stdout
    libraries = sorted({line.split()[0] for line in listing.splitlines() if "=> not found" in line})
    if not libraries:
        return None
    packages = set()
    for library in libraries:
        if starts := [start for start in PACKAGES if library.startswith(start)]:
            packages.add(PACKAGES[max(starts, key=len)])
    message = f"this system lacks {', '.join(libraries)}"
    if not packages:
        return message
    return (
        f"{message}. On Debian or Ubuntu, run: sudo apt install {' '.join(sorted(packages))}. "
        "If that has another version of the library, install Lockstep from its source"
    )


def main() -> None:
    if problem := missing_libraries():
        sys.exit(f"lockstep: {problem}")
    os.execv(PROGRAM, ["lockstep", *sys.argv[1:]])
