import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

SCRIPT = Path(__file__).parents[2] / "perf" / "charts.py"


def write_run(folder, **ratios):
    folder.mkdir()
    runs = [
        {
            "name": f"two ranks/{name} <a>/iterations:5/manual_time",
            "run_type": "iteration",
            "label": "memcpy",
            "ratio": ratio,
            "target": 1,
        }
        for name, ratio in ratios.items()
    ]
    (folder / "results.json").write_text(json.dumps({"benchmarks": runs}))
    return folder


def draw(output, *folders):
    command = [sys.executable, SCRIPT, "--output", output, *folders]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_bars_are_medians_and_a_miss_has_its_own_colour(tmp_path):
    runs = [write_run(tmp_path / str(k), fast=r, slow=0.5) for k, r in enumerate([9, 1, 2])]
    assert draw(tmp_path / "charts", *runs).returncode == 0
    chart = ElementTree.parse(tmp_path / "charts" / "two-ranks.svg")
    _, fast, slow = chart.findall("{*}rect")
    assert float(fast.get("width")) == 4 * float(slow.get("width"))
    assert fast.get("fill") != slow.get("fill")
    assert "slow <a> (memcpy)" in [label.text for label in chart.findall("{*}text")]


def test_bad_input_is_named_and_nothing_is_drawn(tmp_path):
    assert "holds no results" in draw(tmp_path / "charts", tmp_path).stderr
    (tmp_path / "results.json").write_text('{"benchmarks": [')
    result = draw(tmp_path / "charts", write_run(tmp_path / "good", a=1), tmp_path)
    assert result.returncode == 1
    assert "results.json is not a whole result" in result.stderr
    assert not (tmp_path / "charts").exists()
