"""Copies the headers into a form that Doxygen can read, and the pages into one for Sphinx."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from headers import macros_in, public_part

FENCE = re.compile(r"^(```.*?^```)", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^#{2,} (.*)$", re.MULTILINE)
LINK = re.compile(r"(`[^`\n]*`)|(!?)\[((?:`[^`\n]*`|[^][`])+)\]\(([^)\s]+)\)")
CONTENTS = Path("docs/README.md")
API = Path("docs/reference/api.md")
LANGUAGES = {".h": "cpp", ".cpp": "cpp", ".py": "python"}


def anchors_of(page: Path) -> set[str]:
    """As a git host spells them."""
    titles = HEADING.findall(FENCE.sub("", page.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def place_of(path: Path) -> Path:
    """Where a file of the project appears on the site."""
    if path == Path("README.md"):
        return Path("index.md")
    return path if path.suffix in (".md", ".png", ".svg") else Path("sources", f"{path}.md")


def toctree(pages: list[str], *options: str) -> str:
    return "\n".join(["", "```{toctree}", *options, "", *pages, "```", ""])


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


@dataclass
class Stage:
    source: Path
    pages: Path
    faults: list[str] = field(default_factory=list)
    #: Pictures, sources and folders that a link names.
    shown: set[Path] = field(default_factory=set)

    def files(self, *patterns: str) -> list[Path]:
        found = (file for pattern in patterns for file in self.source.glob(pattern))
        return sorted(file.relative_to(self.source) for file in found)

    def read(self, path: Path) -> str:
        return (self.source / path).read_text(encoding="utf-8")

    def address(self, origin: Path, target: str, file: Path, seen_from: Path) -> str:
        """The link to `file` from a page in the folder `seen_from`."""
        anchor = target.partition("#")[2]
        if not file.exists() or not file.is_relative_to(self.source):
            self.faults.append(f"{origin}: the link {target} names no file of the project")
            return target
        path = file.relative_to(self.source)
        if anchor and (path.suffix != ".md" or anchor not in anchors_of(file)):
            self.faults.append(f"{origin}: the link {target} names no heading")
        if path.suffix != ".md":
            self.shown.add(path)
        return os.path.relpath(place_of(path), seen_from) + (f"#{anchor}" if anchor else "")

    def page(self, path: Path) -> str:
        def link(match: re.Match[str]) -> str:
            code, is_image, text, target = match.groups()
            if code or "://" in target:
                return match[0]
            name = target.partition("#")[0] or path.name
            file = (self.source / path.parent / name).resolve()
            return f"{is_image}[{text}]({self.address(path, target, file, path.parent)})"

        parts = FENCE.split(self.read(path))
        return "".join(part if k % 2 else LINK.sub(link, part) for k, part in enumerate(parts))

    def with_links(self, path: Path, code: str) -> str:
        """A comment names a page of the manual by its file name alone."""
        manual = {page.name: page for page in self.files("docs/*/*.md")}

        def link(match: re.Match[str]) -> str:
            literal, _, text, target = match.groups()
            if literal:
                return match[0]
            name = target.partition("#")[0]
            file = self.source / manual.get(name, name)
            return f'<a href="{self.address(path, target, file, API.with_suffix(""))}">{text}</a>'

        return re.sub(r"///.*(?:\n *///.*)*", lambda comment: LINK.sub(link, comment[0]), code)

    def headers(self, folder: Path) -> None:
        headers = self.files("include/aether/**/*.h")
        macros = macros_in(map(self.read, headers))
        for path in headers:
            group = "core" if path.parent.name == "aether" else path.parent.name
            write(folder / path, self.with_links(path, public_part(self.read(path), group, macros)))
        groups = Path("docs/site/groups.dox")
        write(folder / groups.name, self.with_links(groups, self.read(groups)))
        examples = self.files("tests/usage/*.cpp", "examples/python/*.cpp")
        write(folder / "usage.cpp", "".join(map(self.read, examples)))

    def listing(self, path: Path) -> str:
        parts = [f"---\norphan: true\nnosearch: true\n---\n# {path}"]
        for file in self.files(f"{path}/**/*") or [path]:
            if (self.source / file).is_file():
                parts.append(f"## {file.name}")
                if b"\0" not in (self.source / file).read_bytes():
                    parts.append(f"````{LANGUAGES.get(file.suffix, '')}\n{self.read(file)}````")
        return "\n\n".join(parts)

    def sidebar(self) -> str:
        """The groups of the contents page, and the first link of each of their items."""
        trees = []
        for group in self.page(CONTENTS).split("\n## ")[1:]:
            links = re.findall(r"^(?:-|\d+\.) \[.*?\]\((\S+)\.md\)", group, flags=re.MULTILINE)
            pages = [os.path.normpath(CONTENTS.parent / link) for link in links]
            trees.append(toctree(pages, ":hidden:", f":caption: {group.splitlines()[0]}"))
        return "".join(trees)

    def manual(self, reference: dict[str, str]) -> None:
        """`reference` holds the API's pages by their names."""
        texts = {path: self.page(path) for path in self.files("*.md", "docs/**/*.md")}
        texts[Path("README.md")] += self.sidebar()
        texts[CONTENTS] = f"---\norphan: true\n---\n{texts[CONTENTS]}"
        topics = [f"{API.stem}/{name}" for name in reference if "-" not in name]
        texts[API] += "\n## By topic\n" + toctree(topics, ":titlesonly:")
        texts |= {API.with_suffix("") / f"{name}.md": text for name, text in reference.items()}
        for path, text in texts.items():
            write(self.pages / place_of(path), text)
        for path in self.shown:
            if place_of(path) == path:
                (self.pages / path).parent.mkdir(parents=True, exist_ok=True)
                (self.pages / path).write_bytes((self.source / path).read_bytes())
            else:
                write(self.pages / place_of(path), self.listing(path))
