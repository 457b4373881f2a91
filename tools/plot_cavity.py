"""Draws the streamlines and the speed from the velocity that the cavity example saves."""

import argparse
from pathlib import Path

import numpy as np
from matplotlib import pyplot  # type: ignore[import-not-found, unused-ignore]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("velocity", type=Path)
    arguments = parser.parse_args()
    v, u = np.load(arguments.velocity)
    centres = (np.arange(len(u)) + 0.5) / len(u)
    figure, panel = pyplot.subplots(figsize=(4.4, 3.5), layout="constrained")
    speed = panel.imshow(np.hypot(u, v), origin="lower", extent=(0, 1, 0, 1), vmin=0, vmax=1)
    panel.streamplot(centres, centres, u, v, color="white", linewidth=0.6, arrowsize=0.6)
    panel.set(xlabel="x", ylabel="y", xlim=(0, 1), ylim=(0, 1))
    figure.colorbar(speed, label="speed over the lid's")
    figure.savefig(arguments.picture, dpi=100)


if __name__ == "__main__":
    main()
