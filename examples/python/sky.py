"""Where the globular cluster Palomar 5 will be on the sky, as it orbits the Milky Way.

It needs `pip install astropy`, which converts between the sky and the Galaxy's own axes.
"""

from astropy import units
from astropy.coordinates import CartesianDifferential, Galactocentric, SkyCoord

import lockstep

KM_S = units.km / units.s
MAS_YR = units.mas / units.yr

# The Sun must be where the potential has it: 8 kpc out, and a little faster than 220 km/s.
GALAXY = Galactocentric(
    galcen_distance=8 * units.kpc,
    galcen_v_sun=CartesianDifferential([11.1, 232.24, 7.25] * KM_S),
)

# Approximate values. For real work, take them from a current catalogue.
PALOMAR_5 = SkyCoord(
    ra=229.019 * units.deg,
    dec=-0.121 * units.deg,
    distance=21.94 * units.kpc,
    pm_ra_cosdec=-2.730 * MAS_YR,
    pm_dec=-2.654 * MAS_YR,
    radial_velocity=-58.6 * KM_S,
)


def main() -> None:
    start = PALOMAR_5.transform_to(GALAXY)
    scene = lockstep.Scene()
    scene.set_options(units="kpc")
    scene.add_potential(kind="milky-way")
    scene.add_particles(
        mass=0,
        position=start.cartesian.xyz.to_value(units.kpc),
        velocity=start.velocity.d_xyz.to_value(KM_S),
    )
    sim = lockstep.Simulation(scene, quiet=True)

    print("time_myr,ra_deg,dec_deg,distance_kpc")
    for myr in range(0, 60, 10):
        sim.run(until=f"{myr} Myr")
        x, y, z = sim.positions[0] * units.kpc
        seen = SkyCoord(x=x, y=y, z=z, frame=GALAXY).icrs
        print(f"{myr},{seen.ra.deg:.3f},{seen.dec.deg:.3f},{seen.distance.kpc:.3f}")


if __name__ == "__main__":
    main()
