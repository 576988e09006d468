"""A sweep on Dask: how far a box slides, for several frictions and time steps.

    python sweep.py                        # two workers on this machine
    python sweep.py --gpus 4               # a worker for each of its four GPUs
    python sweep.py --scheduler ADDRESS    # a cluster, whose workers have Lockstep installed

It needs `pip install 'dask[distributed]'`.
"""

import argparse
from contextlib import ExitStack
from itertools import product
from typing import Any

from distributed import Client, LocalCluster, get_worker

import lockstep

GRAVITY = 9.81
SPEED = 2.0


def sliding_box(friction: float) -> lockstep.Scene:
    scene = lockstep.Scene(gravity=(0, 0, -GRAVITY), friction=friction)
    scene.add_plane(point=(0, 0, 0), normal=(0, 0, 1))
    scene.add_box(
        position=(0, 0, 0.05), half_extents=(0.2, 0.2, 0.05), mass=1, velocity=(SPEED, 0, 0)
    )
    return scene


def slide(scene: lockstep.Scene, settings: dict[str, Any], worker_has_own_gpu: bool) -> float:
    """Runs on a worker. A Simulation does not pickle, so it is made there."""
    # A LocalCluster numbers its workers from 0, as CUDA does its GPUs.
    device = get_worker().name if worker_has_own_gpu else None
    sim = lockstep.Simulation(scene, quiet=True, device=device, **settings)
    sim.run(until=1.5)
    return float(sim.positions[0, 0])


def main() -> None:
    parser = argparse.ArgumentParser(description="Sweeps friction and time step on Dask.")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--gpus", type=int, default=0, help="how many GPUs this machine has")
    where.add_argument("--scheduler", help="the address of a Dask scheduler")
    arguments = parser.parse_args()

    cases = list(product([0.2, 0.4, 0.8], [2e-3, 1e-3]))
    with ExitStack() as stack:
        cluster = arguments.scheduler or stack.enter_context(
            LocalCluster(
                n_workers=arguments.gpus or 2, threads_per_worker=1, dashboard_address=None
            )
        )
        client = stack.enter_context(Client(cluster))
        futures = [
            client.submit(slide, sliding_box(friction), {"dt": dt}, arguments.gpus > 0)
            for friction, dt in cases
        ]
        distances = client.gather(futures)

    print("friction,dt,distance,exact")
    for (friction, dt), distance in zip(cases, distances, strict=True):
        print(f"{friction},{dt},{distance:.5f},{SPEED**2 / (2 * friction * GRAVITY):.5f}")


if __name__ == "__main__":
    main()
