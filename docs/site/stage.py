"""Copies the manual and the headers into a form that Doxygen can read."""

from __future__ import annotations

import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from headers import macros_in, public_part

FENCE = re.compile(r"^(```.*?^```)", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^(#+) (.*)$", re.MULTILINE)
LINK = re.compile(r"(`[^`\n]*`)|(!?)\[((?:`[^`\n]*`|[^][`])+)\]\(([^)\s]+)\)")


def slug(heading: str) -> str:
    """A heading's anchor, as a git host spells it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def identifier(path: Path, anchor: str = "") -> str:
    name = path.as_posix().removeprefix("docs/").removesuffix(".md")
    return "page_" + re.sub(r"\W", "_", f"{name}__{anchor}" if anchor else name)


def anchors_of(page: Path) -> set[str]:
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    return {slug(title) for marks, title in HEADING.findall(prose) if marks != "#"}


@dataclass
class Stage:
    source: Path
    folder: Path
    faults: list[str] = field(default_factory=list)
    #: Files and folders other than pages that a link names. Each gets a page that shows it.
    shown: set[Path] = field(default_factory=set)

    def link(self, match: re.Match[str], origin: Path, base: Path) -> str:
        code, is_image, text, target = match.groups()
        if code or "://" in target:
            return match[0]
        name, _, anchor = target.partition("#")
        file = (self.source / base / name).resolve() if name else self.source / origin
        if not file.exists() or not file.is_relative_to(self.source):
            self.faults.append(f"{origin}: the link {target} names no file of the project")
            return text
        path = file.relative_to(self.source)
        if anchor and (path.suffix != ".md" or anchor not in anchors_of(file)):
            self.faults.append(f"{origin}: the link {target} names no heading")
            return text
        if is_image:
            copy = self.folder.parent / "html" / path
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
            return f'<img src="{path.as_posix()}" alt="{text}">'
        if path.suffix != ".md":
            self.shown.add(path)
        page = "index" if path.name == "README.md" and not anchor else identifier(path, anchor)
        return f'@ref {page} "{text.replace("`", "")}"'

    def with_links(self, text: str, origin: Path, base: Path) -> str:
        return LINK.sub(lambda match: self.link(match, origin, base), text)

    def write(self, path: Path, text: str) -> None:
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text, encoding="utf-8")

    def page(self, path: Path) -> None:
        def heading(match: re.Match[str]) -> str:
            name = identifier(path, "" if match[1] == "#" else slug(match[2]))
            name = "mainpage" if name == "page_README" else name
            return f"{match[1][1:] or '#'} {match[2].replace('`', '')} {{#{name}}}"

        parts = FENCE.split((self.source / path).read_text(encoding="utf-8"))
        for k in range(0, len(parts), 2):
            parts[k] = self.with_links(HEADING.sub(heading, parts[k]), path, path.parent)
        self.write(path, "".join(parts))

    def comments(self, path: Path, text: str, base: Path) -> None:
        self.write(path, re.sub(r"///.*", lambda line: self.with_links(line[0], path, base), text))

    def sources(self) -> None:
        pages = ["/** @page sources Sources", "The files to which the manual links.", ""]
        pages += [f'- @subpage {identifier(path)} "{path}"' for path in sorted(self.shown)]
        for path in sorted(self.shown):
            pages.append(f"@page {identifier(path)} {path}")
            whole = self.source / path
            for file in sorted(whole.rglob("*")) if whole.is_dir() else [whole]:
                if file.is_file():
                    pages.append(f"\n<b>{file.relative_to(self.source)}</b>\n")
                    if b"\0" not in file.read_bytes():
                        pages.append(f"@include {file.relative_to(self.source)}")
        self.write(Path("sources.dox"), "\n".join([*pages, "*/\n"]))

    def contents(self) -> list[str]:
        """The pages in the order of the README's table."""
        readme = (self.source / "README.md").read_text(encoding="utf-8")
        return re.findall(r"^\| \[.*?\]\((\S+\.md)\) \|", readme, flags=re.MULTILINE)

    def everything(self) -> None:
        def files(pattern: str) -> list[Path]:
            return sorted(file.relative_to(self.source) for file in self.source.glob(pattern))

        def read(path: Path) -> str:
            return (self.source / path).read_text(encoding="utf-8")

        for path in files("*.md") + files("docs/**/*.md"):
            self.page(path)
        headers = files("include/aether/**/*.h")
        macros = macros_in(map(read, headers))
        for path in headers:
            group = "core" if path.parent.name == "aether" else path.parent.name
            self.comments(path, public_part(read(path), group, macros), Path("docs"))
        for path in files("docs/site/*.dox") + files("docs/site/*.css") + files("docs/site/*.xml"):
            self.comments(path, read(path), path.parent)
        examples = files("tests/usage/*.cpp") + files("examples/python/*.cpp")
        self.write(Path("usage.cpp"), "".join(map(read, examples)))
        self.sources()
