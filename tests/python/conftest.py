"""A test that is marked `cuda` or `gl` needs a GPU or OpenGL, and skips without it."""

import functools
import json
import subprocess
import sys
import textwrap

import pytest

import lockstep


@functools.cache
def obstacle(mark):
    try:
        if mark == "cuda":
            lockstep.Simulation("plummer", bodies=2, backend="cuda", quiet=True)
        else:
            lockstep.Simulation("figure8", quiet=True).picture((16, 16))
    except (lockstep.InputError, RuntimeError) as error:
        # Any other failure is left for the tests to show.
        if mark == "cuda" or "no window" in str(error) or "no EGL device" in str(error):
            return str(error)
    return None


def pytest_configure(config):
    config.addinivalue_line("markers", "cuda: needs an NVIDIA GPU")
    config.addinivalue_line("markers", "gl: needs OpenGL")


def pytest_runtest_setup(item):
    for mark in "cuda", "gl":
        if item.get_closest_marker(mark) and obstacle(mark):
            pytest.skip(obstacle(mark))


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    for name in "DISPLAY", "WAYLAND_DISPLAY", "LOCKSTEP_AUTOSAVE":
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def backend(request):
    return request.param


@pytest.fixture
def start(backend):
    """lockstep.Simulation, on each back end."""
    return functools.partial(lockstep.Simulation, backend=backend)


@pytest.fixture
def plummer(start):
    return start("plummer", bodies=100)


@pytest.fixture
def orbit():
    """A massless body on a circle of radius 1 and period 2π."""
    scene = lockstep.Scene()
    scene.add_particles(
        mass=[1, 0],
        position=[[0, 0, 0], [1, 0, 0]],
        velocity=[[0, 0, 0], [0, 1, 0]],
        name=["sun", "planet"],
    )
    return scene


@pytest.fixture
def python():
    """Runs the interpreter with these arguments, which must succeed, and returns its output."""

    def run(*arguments):
        command = [sys.executable, *map(textwrap.dedent, map(str, arguments))]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run


@pytest.fixture
def program(python):
    """Runs the `lockstep` command, and returns its JSON."""
    return lambda line: json.loads(python("-m", "lockstep", *line.split(), "--json"))
