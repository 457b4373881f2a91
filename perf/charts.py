"""Draws the benchmarks' ratios as bar charts, one SVG file for each group of benchmarks.

Each folder holds the results*.json files of one run. With several, a bar is their median.
"""

from __future__ import annotations

import argparse
import json
import math
import statistics
import sys
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

LABEL_WIDTH = 440
PLOT_WIDTH = 380
ROW_HEIGHT = 20
TOP = 52
MET = "#2b6cb0"
MISSED = "#dd6b20"


@dataclass
class Bar:
    baseline: str
    target: float
    ratios: list[float] = field(default_factory=list)

    @property
    def ratio(self) -> float:
        return statistics.median(self.ratios)


def read_groups(folders: list[Path]) -> dict[str, dict[str, Bar]]:
    """Maps "group/name/iterations:15/manual_time" to groups[group][name]."""
    groups: dict[str, dict[str, Bar]] = {}
    for folder in folders:
        files = sorted(folder.glob("results*.json"))
        if not files:
            raise ValueError(f"{folder} holds no results*.json; run the bench preset first")
        for file in files:
            try:
                for run in json.loads(file.read_text(encoding="utf-8"))["benchmarks"]:
                    if run["run_type"] != "iteration":
                        continue
                    group, _, name = run["name"].split("/iterations:")[0].partition("/")
                    bars = groups.setdefault(group, {})
                    bar = bars.setdefault(name, Bar(run["label"], run["target"]))
                    bar.ratios.append(run["ratio"])
            except (ValueError, KeyError, TypeError) as error:
                raise ValueError(f"{file} is not a whole result of aether_perf: {error}") from error
    return groups


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(content)}</text>'


def line(x: float, top: float, bottom: float, attributes: str) -> str:
    return f'<path d="M{x:.1f} {top}V{bottom}" {attributes}/>'


def draw(group: str, bars: dict[str, Bar]) -> str:
    largest = max(max(bar.ratio, bar.target) for bar in bars.values())
    step = next(s for s in (0.25, 0.5, 1, 2, 5, 10, 25, 100, largest) if largest / s <= 8)
    ticks = math.ceil(largest / step)
    scale = PLOT_WIDTH / (ticks * step)
    bottom = TOP + ROW_HEIGHT * len(bars)
    width, height = LABEL_WIDTH + PLOT_WIDTH + 30, bottom + 28
    parts = [
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            'font-family="sans-serif" font-size="12">'
        ),
        f'<rect width="{width}" height="{height}" fill="white"/>',
        text(10, 20, group, ' font-size="15" font-weight="bold"'),
        text(10, 38, "The baseline's time over Aether's. A black mark is the target."),
    ]
    for tick in range(ticks + 1):
        x = LABEL_WIDTH + tick * step * scale
        parts.append(line(x, TOP, bottom, 'stroke="#ddd"'))
        parts.append(text(x, bottom + 16, f"{tick * step:g}", ' text-anchor="middle"'))
    for row, (name, bar) in enumerate(bars.items()):
        y = TOP + row * ROW_HEIGHT
        colour = MET if bar.ratio >= bar.target else MISSED
        parts.append(
            text(LABEL_WIDTH - 8, y + 14, f"{name} ({bar.baseline})", ' text-anchor="end"')
        )
        parts.append(
            f'<rect x="{LABEL_WIDTH}" y="{y + 3}" width="{bar.ratio * scale:.1f}" height="14" '
            f'fill="{colour}"/>'
        )
        if bar.target > 0:
            x = LABEL_WIDTH + bar.target * scale
            parts.append(line(x, y, y + ROW_HEIGHT, 'stroke="black" stroke-width="2"'))
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="such as build/bench")
    parser.add_argument("--output", required=True, type=Path, help="the folder for the charts")
    arguments = parser.parse_args()
    try:
        charts = {
            group: draw(group, bars) for group, bars in read_groups(arguments.folders).items()
        }
        arguments.output.mkdir(parents=True, exist_ok=True)
        for group, chart in charts.items():
            (arguments.output / f"{group.replace(' ', '-')}.svg").write_text(
                chart, encoding="utf-8"
            )
    except (OSError, ValueError) as error:
        sys.exit(f"charts.py: {error}")
    print(f"Drew {len(charts)} charts in {arguments.output}.")


if __name__ == "__main__":
    main()
