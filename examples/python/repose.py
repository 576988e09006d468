"""How the angle of repose rises with rolling friction. Grains are poured on a round table."""

import argparse

import lockstep

RADIUS = 0.01  # the mean of the grains', in metres
RIM = 1.5 * RADIUS  # it holds the bottom layer, on which the heap stands
POURING_TIME = 1.5


def angle_of_repose(rolling_friction: float, grains: int) -> float:
    # Small enough for the grains to overflow it.
    table = 2.2 * RADIUS * grains ** (1 / 3)
    scene = lockstep.Scene(gravity=(0, 0, -9.81), friction=0.5, rolling_friction=rolling_friction)
    scene.add_mesh(profile=[(0, 0), (table, 0), (table, RIM)], segments=24)
    scene.add_inlet(
        cylinder={"center": (0, 0, table), "radius": 0.25 * table, "half_length": 0.25 * table},
        radius=(0.85 * RADIUS, 1.15 * RADIUS),
        rate=grains / POURING_TIME,
        count=grains,
    )
    scene.add_outlet(plane={"point": (0, 0, -RADIUS), "normal": (0, 0, 1)})
    scene.add_measure(heap={"point": (0, 0, RIM), "radius": table}, start=POURING_TIME + 0.6)

    sim = lockstep.Simulation(scene, quiet=True, dt=0.002, tol=1e-3, iterations=30)
    sim.run(until=POURING_TIME + 0.7)
    return sim.measures().averages["heap"]["angle"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures the angle of repose.")
    parser.add_argument("grains", type=int, nargs="?", default=400, help="how many to pour")
    grains = parser.parse_args().grains
    print("rolling_friction_over_radius,degrees")
    for share in 0, 0.1, 0.3:
        print(f"{share},{angle_of_repose(share * RADIUS, grains):.1f}")


if __name__ == "__main__":
    main()
