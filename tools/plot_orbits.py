"""Draws the quantile bands of the height that the orbits example saves."""

import argparse
from pathlib import Path

import numpy as np
from matplotlib import pyplot  # type: ignore[import-not-found, unused-ignore]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("bands", type=Path)
    arguments = parser.parse_args()
    hours, _, lowest, low, median, high, highest = np.load(arguments.bands)
    figure, panel = pyplot.subplots(figsize=(5.6, 3), layout="constrained")
    panel.fill_between(hours, lowest, highest, color="C0", alpha=0.2, label="5 to 95%")
    panel.fill_between(hours, low, high, color="C0", alpha=0.4, label="25 to 75%")
    panel.plot(hours, median, color="C0", label="median")
    panel.set(xlabel="hours", ylabel="height in km", xlim=(0, 48))
    panel.legend(frameon=False)
    figure.savefig(arguments.picture, dpi=100)


if __name__ == "__main__":
    main()
