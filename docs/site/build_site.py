"""Stages the manual and the reference for Sphinx. Fails on a broken link or a missing comment."""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from completeness import faults_in
from headers import MARK
from reference import Reference
from stage import Stage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="gets the folders pages, staged and xml")
    parser.add_argument("--doxygen", default="doxygen")
    arguments = parser.parse_args()
    here = Path(__file__).resolve().parent
    source, output = here.parents[1], arguments.output.resolve()

    for folder in ("pages", "staged", "xml"):
        shutil.rmtree(output / folder, ignore_errors=True)
    stage = Stage(source, output / "pages")
    stage.headers(output / "staged")
    subprocess.run([arguments.doxygen, here / "Doxyfile"], cwd=output / "staged", check=True)
    for file in output.glob("xml/*.xml"):
        file.write_text(MARK.sub("", file.read_text(encoding="utf-8")), encoding="utf-8")
    reference = Reference(output / "xml")
    stage.manual(reference.pages())

    warnings = (output / "warnings.txt").read_text(encoding="utf-8")
    faults = warnings.replace(f"{output / 'staged'}/", "").splitlines()
    if faults := faults + stage.faults + reference.faults + faults_in(output / "xml"):
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
