"""Times the ellipses of ensembles.cpp in heyoka's batch mode, as an outside reference.

It needs the package heyoka.py, and runs on one thread. Compiling is not timed.
"""

import time

import heyoka  # type: ignore[import-not-found, unused-ignore]
import numpy as np
from numpy.typing import NDArray

COUNT = 4096
J2 = 1.08263e-3


def starts() -> NDArray[np.float64]:
    """In the order of their radii, which suits a batch best."""
    radius = 1.05 * 30 ** (np.arange(COUNT) / COUNT)
    speed = np.sqrt(1.1 / radius)
    return np.array([radius, 0 * radius, 0 * radius, 0 * radius, 0.8 * speed, 0.6 * speed])


def energy(state: NDArray[np.float64]) -> NDArray[np.float64]:
    r = np.linalg.norm(state[:3], axis=0)
    potential = (1 + J2 / 2 * (1 - 3 * (state[2] / r) ** 2) / r**2) / r
    return np.asarray((state[3:] ** 2).sum(axis=0) / 2 - potential)


def main() -> None:
    x, y, z, u, v, w = heyoka.make_vars("x", "y", "z", "u", "v", "w")
    square = x * x + y * y + z * z
    flattening = 1.5 * J2 / square
    central = 1 + flattening * (1 - 5 * z * z / square)
    pull = -(square**-1.5)
    system = [(x, u), (y, v), (z, w), (u, pull * central * x), (v, pull * central * y)]
    system.append((w, pull * (central + 2 * flattening) * z))
    first = starts()
    for width in (8, 16):
        for tolerance in (1e-8, 1e-9, 1e-10, 1e-11):
            batch = heyoka.taylor_adaptive_batch(system, first[:, :width].copy(), tol=tolerance)
            last = first.copy()
            began = time.perf_counter()
            for k in range(0, COUNT, width):
                batch.set_time(0.0)
                batch.state[:] = first[:, k : k + width]
                batch.propagate_until(100.0)
                last[:, k : k + width] = batch.state
            milliseconds = 1e3 * (time.perf_counter() - began)
            error = np.abs(energy(last) / energy(first) - 1).max()
            print(f"{width} lanes, {tolerance:g}: {milliseconds:.1f} ms, energy to {error:.1e}")


if __name__ == "__main__":
    main()
