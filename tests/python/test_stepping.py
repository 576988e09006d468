"""Forces, watchers, threads, signals and what is printed."""

import gc
import io
import signal
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lockstep

ENDLESS = 10**12


@pytest.fixture
def ctrl_c():
    """Has Python's own handler of Ctrl-C run after so many seconds."""
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, before)


def test_a_watcher_sees_and_edits_between_steps(plummer):
    seen = []

    def watcher(sim):
        seen.append(sim.step_count)
        sim.remove(sim.ids[-1])
        for call in sim.step, sim.save_state, sim.show:
            with pytest.raises(lockstep.InputError, match="a watcher cannot"):
                call()

    plummer.watch(watcher, every=4)
    plummer.step(5)
    plummer.step(4)
    plummer.remove_watchers()
    plummer.step(4)
    assert (seen, plummer.body_count) == ([0, 4, 8], 97)


@pytest.mark.parametrize("error", [KeyError("mine"), StopIteration(), KeyboardInterrupt()])
@pytest.mark.parametrize("attach", ["add_force", "watch"])
def test_an_exception_passes_through(plummer, attach, error):
    limit = 2.5 * plummer.get("dt")

    def function(bodies):
        if bodies.time > limit:
            raise error
        return (0, 0, 0)

    getattr(plummer, attach)(function)
    with pytest.raises(type(error)) as caught:
        plummer.step(10)
    assert caught.value is error
    kept = plummer.step_count
    assert kept == (2 if attach == "add_force" else 3)
    limit = np.inf
    plummer.step(2)
    assert plummer.step_count == kept + 2


@pytest.mark.parametrize(
    ("result", "kind", "cause"),
    [
        (lambda sim: None, lockstep.InputError, "what a force returns .* not None"),
        (lambda sim: np.zeros((2, 3)), lockstep.InputError, r"shape \(100, 3\)"),
        (lambda sim: sim.positions, lockstep.InputError, "must not use it"),
        (lambda sim: (np.nan, 0, 0), lockstep.StepError, "not finite"),
    ],
)
def test_a_wrong_force_leaves_the_last_good_state(plummer, result, kind, cause):
    plummer.add_force(lambda bodies: result(plummer) if bodies.time > 0 else (0, 0, 0))
    with pytest.raises(kind, match=cause):
        plummer.step()
    plummer.remove_forces()
    plummer.step()
    assert plummer.step_count == 1


def test_a_force_that_fails_at_once_is_not_added(plummer):
    with pytest.raises(ZeroDivisionError):
        plummer.add_force(lambda bodies: 1 / 0)
    plummer.step()
    assert plummer.step_count == 1


def test_functions_that_hold_their_simulation_do_not_leak_it(start):
    def make():
        sim = start("plummer", bodies=10)
        states = []
        sim.watch(lambda _: sim.time)
        sim.add_force(lambda bodies: (0, 0, 0) if bodies.time == 0 else (sim, states, 1 / 0))
        states.append(sim.save_state())
        with pytest.raises(ZeroDivisionError):
            sim.step()
        return weakref.ref(sim)

    reference = make()
    gc.collect()
    assert reference() is None


def test_ctrl_c_leaves_a_simulation_that_goes_on_with_the_same_bits(start, plummer, ctrl_c):
    ctrl_c(0.05)
    with pytest.raises(KeyboardInterrupt):
        plummer.step(ENDLESS)
    plummer.step(3)
    unbroken = start("plummer", bodies=100)
    unbroken.step(plummer.step_count)
    assert_array_equal(plummer.positions, unbroken.positions)


@pytest.mark.parametrize(
    "options",
    [{"dt": 1e8, "integrator": "adaptive"}, {"dt": 100, "step_tolerance": 1e-4}],
    ids=["adaptive", "divided"],
)
def test_ctrl_c_ends_one_long_step(ctrl_c, options):
    sim = lockstep.Simulation("plummer", bodies=1000, backend="cpu", **options)
    ctrl_c(0.05)
    with pytest.raises(KeyboardInterrupt):
        sim.step()
    assert sim.step_count == 0
    sim.set(dt=0.001)
    sim.step()
    assert sim.report()["energy_error"] < 1e-3


def test_ctrl_c_still_writes_the_outputs(ctrl_c):
    sim = lockstep.Simulation("plummer", bodies=100, out="run.hdf5")
    ctrl_c(0.05)
    with pytest.raises(KeyboardInterrupt):
        sim.step(ENDLESS)
    assert lockstep.Simulation("run.hdf5").step_count == sim.step_count > 0


def test_another_thread_runs_meanwhile_and_is_refused(plummer):
    refusals = []
    main = threading.get_ident()

    def intrude():
        while not refusals:
            try:
                threading.Event().wait(0.01)
                plummer.id_of("nobody")
            except lockstep.InputError as error:
                if "another thread" in str(error):
                    refusals.append(repr(plummer))
        signal.pthread_kill(main, signal.SIGUSR1)

    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    thread = threading.Thread(target=intrude)
    plummer.watch(lambda sim: thread.start(), every=ENDLESS)
    with pytest.raises(KeyboardInterrupt):
        plummer.step(ENDLESS)
    thread.join()
    signal.signal(signal.SIGUSR1, before)
    assert refusals == ["<lockstep.Simulation in use>"]


def test_simulations_run_side_by_side(start):
    def end(_):
        sim = start("plummer", bodies=100)
        sim.add_force(lambda bodies: -bodies.positions)
        sim.step(50)
        return sim.positions.tolist()

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(end, range(3))) == [end(0)] * 3


def test_python_exits_while_a_daemon_thread_steps(python):
    script = """
        import threading, lockstep
        sim = lockstep.Simulation("plummer", bodies=100)
        begun = threading.Event()
        sim.watch(lambda sim: begun.set())
        threading.Thread(target=sim.step, args=[10**12], daemon=True).start()
        print(begun.wait())
    """
    assert python("-c", script) == "True\n"


def test_notes_are_printed_unless_quiet_and_always_kept(orbit, capsys):
    sim = lockstep.Simulation(orbit)
    assert "lockstep: chose" in capsys.readouterr().err
    sim.step(10)
    quiet = lockstep.Simulation(orbit, quiet=True)
    assert capsys.readouterr().err == ""
    assert quiet.notes == sim.notes != []


def test_too_long_a_step_is_pointed_out_once(capsys):
    sim = lockstep.Simulation("plummer", bodies=50, dt=1)
    sim.step(100)
    sim.step(100)
    assert capsys.readouterr().err.count("use a smaller --dt") == 1


def test_a_long_run_shows_its_progress_in_a_notebook(monkeypatch):
    class Cell(io.StringIO):
        __module__ = "ipykernel.iostream"

        def write(self, text):
            super().write(text)
            if "% done" in text:
                raise KeyboardInterrupt

    sim = lockstep.Simulation("plummer", bodies=100)
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setattr(sys, "stderr", Cell())
    with pytest.raises(KeyboardInterrupt):
        sim.step(ENDLESS)
    _, line, erased, _ = sys.stderr.getvalue().split("\r")
    assert line.startswith("lockstep: 0.0% done, step ")
    assert erased == " " * len(line)


def test_progress_can_be_turned_off(monkeypatch, ctrl_c):
    sim = lockstep.Simulation("plummer", bodies=100)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(
        sys, "stderr", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})()
    )
    ctrl_c(2.3)
    with pytest.raises(KeyboardInterrupt):
        sim.step(ENDLESS, progress=False)
    assert sys.stderr.getvalue() == ""


def test_cued_motions_start_as_they_would_on_schedule():
    cued = lockstep.Simulation("hourglass", bodies=30)
    cued.step(2)
    cued.cue_motions()
    cued.step(20)
    scheduled = lockstep.Simulation("hourglass", bodies=30, at=["2:event=turn"])
    scheduled.step(22)
    assert np.array_equal(cued.positions, scheduled.positions)
    with pytest.raises(lockstep.InputError, match="on_cue"):
        lockstep.Simulation("cradle").cue_motions()


def test_the_windows_edits_change_gravity_and_bodies():
    sim = lockstep.Simulation("cradle", keyframe={0: {"camera": (30, 20)}, 2.5: {"speed": 0.1}})
    assert sim.get("keyframe") == "0:camera=30,20\n2.5:speed=0.1"
    sim.edit("change", gravity=np.array([0, 0, -2.0]))
    sim.edit("add", sphere={"position": [5, 0, 9], "radius": 0.1, "mass": 1})
    sim.run(until=0.5)
    assert sim.velocities[-1] == pytest.approx([0, 0, -1], abs=1e-5)
    with pytest.raises(lockstep.InputError, match="no body has the id 99"):
        sim.edit("remove", body=99)
