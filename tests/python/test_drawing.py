"""Pictures, and the window under a display server of the test's own."""

import os
import shutil
import signal
import struct
import subprocess
import threading
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lockstep

pytestmark = pytest.mark.gl


def red_ball():
    scene = lockstep.Scene()
    scene.add_material("red", color=(1, 0, 0), density=1)
    scene.add_sphere(position=(0, 0, 1), radius=0.5, material="red", name="ball")
    return scene


def redness(image):
    return (image[..., 0] - image[..., 2].astype(int) > 60).sum()


def test_a_picture_has_its_top_row_first(start):
    sim = start(red_ball(), camera=(0, 0, 6, 0, 0, 0), names=False, scales=False)
    image = sim.picture(size=(96, 64))
    assert (image.shape, image.dtype) == ((64, 96, 3), np.uint8)
    assert redness(image[:32]) > 50 > 0 == redness(image[32:])
    sim.update(0, position=(0, 0, -1))
    assert redness(sim.picture((96, 64))[32:]) > 50
    assert redness(sim.picture((96, 64), camera=(0, 0, 60, 0, 0, 0))) < 10
    assert sim.get("camera") == "0,0,6,0,0,0"
    with pytest.raises(lockstep.InputError, match="not an option of a single picture"):
        sim.picture(dt=1)


def test_a_notebook_gets_a_png_of_the_picture():
    sim = lockstep.Simulation("plummer", bodies=100)
    image = sim.picture((48, 32))
    png = image._repr_png_()
    assert png[:8] == b"\x89PNG\r\n\x1a\n"
    rows = np.frombuffer(zlib.decompress(png[41:-16]), np.uint8).reshape(32, -1)
    assert_array_equal(rows[:, 1:].reshape(32, 48, 3), image)
    assert image[..., 0]._repr_png_() is None
    assert struct.unpack(">II", sim._repr_png_()[16:24]) == (640, 360)


def test_run_draws_the_pictures_of_the_program(program, capsys):
    program("run cradle --frames 2 --size 64x48 --screenshot theirs.png --video film.png")
    sim = lockstep.Simulation(
        "cradle", frames=2, size=(64, 48), screenshot="ours.png", video="reel.png"
    )
    sim.run()
    for ours, theirs in ("ours", "theirs"), ("reel-000001", "film-000001"):
        assert Path(f"{ours}.png").read_bytes() == Path(f"{theirs}.png").read_bytes()
    sim.watch(lambda sim: sim.picture())
    with pytest.raises(lockstep.InputError, match="nothing else can be drawn"):
        sim.step()
    assert "reel.png is finished" in capsys.readouterr().err
    assert len(list(Path().glob("reel-*"))) == 2


def test_no_display_is_an_error_that_leaves_the_simulation():
    sim = lockstep.Simulation("figure8")
    with pytest.raises(RuntimeError, match="no display"):
        sim.show()
    sim.step()
    assert sim.step_count == 1


@pytest.fixture(scope="module")
def display_server():
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def display(display_server, monkeypatch, _scratch_folder):
    monkeypatch.setenv("DISPLAY", display_server)


@pytest.mark.usefixtures("display")
def test_the_window_advances_the_simulation_with_the_same_bits(start):
    sim = start("plummer", bodies=100, substeps=2, out="end.hdf5")
    seen = []
    sim.watch(lambda sim: seen.append(sim.time))
    sim.step(1)
    for _ in range(2):
        sim.show(frames=3, size=(320, 200), screenshot="window.png")
    assert (sim.step_count, len(seen), start("end.hdf5").step_count) == (13, 14, 13)
    assert Path("window.png").stat().st_size > 0
    unseen = start("plummer", bodies=100)
    unseen.step(14)
    sim.step(1)
    assert_array_equal(sim.positions, unseen.positions)
    assert sim.picture((32, 32)).max() > 0


@pytest.mark.usefixtures("display")
def test_ctrl_c_and_exceptions_close_the_window():
    sim = lockstep.Simulation("figure8")
    sim.watch(lambda sim: sim.step_count == 2 and os.kill(os.getpid(), signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        sim.show(size=(320, 200))
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, before)

    last = sim.step_count + 5
    sim.watch(lambda sim: 1 / (last - sim.step_count))
    with pytest.raises(ZeroDivisionError):
        sim.show(size=(320, 200))
    assert sim.step_count >= last


@pytest.mark.usefixtures("display")
@pytest.mark.skipif(not shutil.which("xdotool"), reason="xdotool is not installed")
@pytest.mark.parametrize("built_in", [True, False])
def test_a_restart_in_the_window_leaves_the_simulation(orbit, built_in):
    input = "figure8" if built_in else orbit
    sim = lockstep.Simulation(input)
    sim.step(10)
    answer = "stays at step" if built_in else "only that program can start it again"

    def press_restart_and_quit():
        def xdotool(*words):
            subprocess.run(["xdotool", *words], timeout=60, check=True)

        xdotool(
            "search", "--sync", "--onlyvisible", "--name", "^Lockstep: ", "windowfocus", "--sync"
        )
        xdotool("key", "r")
        deadline = time.monotonic() + 60
        while answer not in str(sim.notes) and time.monotonic() < deadline:
            time.sleep(0.02)
        xdotool("key", "ctrl+q")

    user = threading.Thread(target=press_restart_and_quit)
    user.start()
    sim.show(size=(320, 200))
    user.join()
    assert answer in str(sim.notes)
    assert sim.step_count > 10
    sim.step(1)
    unseen = lockstep.Simulation(input)
    unseen.step(sim.step_count)
    assert_array_equal(sim.positions, unseen.positions)
