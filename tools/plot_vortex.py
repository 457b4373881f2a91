"""Draws the vorticity on the face x = -pi from checkpoints of euler3d's Taylor-Green vortex."""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
from matplotlib import pyplot  # type: ignore[import-not-found, unused-ignore]
from numpy.polynomial import legendre
from numpy.typing import NDArray

PIXELS_PER_ELEMENT = 24


def read_face(folder: Path) -> tuple[float, NDArray[np.float64]]:
    """The time, and the vorticity's x component as rows of z and columns of y."""
    _, _, subfolder, _, time, _, elements, degree, *_ = np.load(folder / "checkpoint.npy")
    edge, degree = int(elements), int(degree)
    u = np.load(folder / f"checkpoint-{int(subfolder)}" / "u.npy")
    face = u.reshape(*u.shape[:4], edge, edge, edge)[:, 0, ..., 0]  # variable, j, k, z, y

    nodes = np.r_[-1, legendre.Legendre.basis(degree).deriv().roots(), 1]
    coefficients = np.linalg.inv(legendre.legvander(nodes, degree))
    pixels = (2 * np.arange(PIXELS_PER_ELEMENT) + 1) / PIXELS_PER_ELEMENT - 1
    value = legendre.legval(pixels, coefficients)
    slope = legendre.legval(pixels, legendre.legder(coefficients)) * edge / np.pi
    dw_dy = np.einsum("jkzy,jp,kq->zqyp", face[3] / face[0], slope, value)
    dv_dz = np.einsum("jkzy,jp,kq->zqyp", face[2] / face[0], value, slope)
    return time, (dw_dy - dv_dz).reshape(edge * PIXELS_PER_ELEMENT, -1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("checkpoints", type=Path, nargs="+")
    arguments = parser.parse_args()
    count = len(arguments.checkpoints)
    figure, panels = pyplot.subplots(1, count, figsize=(2.2 * count, 2.5), layout="constrained")
    for panel, folder in zip(np.atleast_1d(panels), arguments.checkpoints, strict=True):
        time, vorticity = read_face(folder)
        limit = np.quantile(np.abs(vorticity), 0.99)
        panel.imshow(vorticity, cmap="RdBu_r", vmin=-limit, vmax=limit, origin="lower")
        panel.set(title=f"t = {time:.1f}, ±{limit:.1f}", xticks=[], yticks=[])
    figure.savefig(arguments.picture, dpi=100)


if __name__ == "__main__":
    main()
