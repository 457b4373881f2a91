"""Builds the manual and the reference as HTML. Fails on a broken link or a missing comment."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from completeness import faults_in
from headers import MARK
from stage import Stage


def dead_links(html: Path) -> list[str]:
    """Those that Doxygen has made itself; `Stage` checks the written ones."""
    pages = {file.name: file.read_text(encoding="utf-8") for file in html.glob("*.html")}
    return [
        f"{name}: the link {page}#{anchor} is dead"
        for name, text in pages.items()
        for page, anchor in set(re.findall(r'href="([\w-]+\.html)#?([\w-]*)"', text))
        if page not in pages or (anchor and f'"{anchor}"' not in pages[page])
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the site goes to its folder html")
    parser.add_argument("--doxygen", default="doxygen")
    parser.add_argument("--version", default="")
    arguments = parser.parse_args()
    here = Path(__file__).resolve().parent
    source, output = here.parents[1], arguments.output.resolve()

    for folder in ("staged", "html", "xml"):
        shutil.rmtree(output / folder, ignore_errors=True)
    stage = Stage(source, output / "staged")
    stage.everything()
    settings = {
        "AETHER_VERSION": arguments.version,
        "AETHER_SOURCE_DIR": f'"{source}"',
        "AETHER_PAGES": " ".join(stage.contents()),
    }
    command = [arguments.doxygen, here / "Doxyfile"]
    subprocess.run(command, cwd=stage.folder, env=os.environ | settings, check=True)
    for file in output.glob("*ml/**/*.*"):
        if file.suffix in (".html", ".js", ".xml"):
            file.write_text(MARK.sub("", file.read_text(encoding="utf-8")), encoding="utf-8")

    warnings = (output / "warnings.txt").read_text(encoding="utf-8")
    faults = stage.faults + warnings.replace(f"{stage.folder}/", "").splitlines()
    if faults := faults + faults_in(output / "xml") + dead_links(output / "html"):
        sys.exit("\n".join(faults))
    print(f"The site is at {output / 'html' / 'index.html'}")


if __name__ == "__main__":
    main()
