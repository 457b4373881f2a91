"""Turns Doxygen's XML into a Markdown page for each topic, and one for each of its types."""

from __future__ import annotations

import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, parse

from completeness import is_implied
from signatures import TERMS, internal_names, plain, signature, template_head, words
from stage import toctree

#: The order of the topics, with those that most programs need first.
TOPICS = (
    "array kernel expr grid core simd exec algorithm statistics random linalg io hdf5 mpi interop "
    "memory copy"
).split()


def markdown(node: Element) -> str:
    def escaped(text: str | None) -> str:
        return re.sub(r"([*_<\[])", r"\\\1", text or "")

    if node.tag == "programlisting":
        for space in node.iter("sp"):
            space.text = " "
        code = "\n".join("".join(line.itertext()) for line in node)
        # Other examples' marks, and the tests' temporary folder.
        code = re.sub(r"^ *// \[.*\]\n?|folder(?:\.path)? / ", "", code, flags=re.MULTILINE)
        return f"\n\n```cpp\n{textwrap.dedent(code)}\n```\n\n"
    if node.tag == "computeroutput":
        return f"`{plain(node)}`"
    if node.tag == "parameteritem":
        return f"\n\n**Throws** `{words(node[0])}` {markdown(node[1]).strip()}\n\n"
    if node.tag == "simplesect":
        title = node.findtext("title") or "Returns"
        body = "".join(map(markdown, node.findall("para"))).strip()
        return f"\n\n{body}\n\n" if title == "Example" else f"\n\n**{title}:** {body}\n\n"
    inner = escaped(node.text) + "".join(markdown(child) + escaped(child.tail) for child in node)
    if node.tag == "ulink":
        return f"[{inner}]({node.get('url')})"
    return f"{inner}\n\n" if node.tag == "para" else inner


def comment_of(node: Element) -> str:
    brief, rest = (markdown(node.findall(f"{k}description")[0]) for k in ("brief", "detailed"))
    text = brief.strip() + " " + rest.removeprefix("\n")
    for value in node.findall("enumvalue"):
        text += f"\n\n- `{value.findtext('name')}`: {comment_of(value)}"
    return re.sub(r" *\n\s*\n", "\n\n", text).strip()


@dataclass
class Reference:
    xml: Path
    faults: list[str] = field(default_factory=list)

    def compound(self, identifier: str) -> Element:
        return parse(self.xml / f"{identifier}.xml").getroot()[0]

    def declared(self, declarations: list[str]) -> str:
        """A block of code, and what each internal name in it stands for."""
        code = "\n".join(declarations)
        names = internal_names(code)
        self.faults += [f"docs/site/signatures.py lacks {n}" for n in names if n not in TERMS]
        legend = " ".join(f"*{name}*: {TERMS.get(name)}." for name in names)
        return f"```cpp\n{code.replace('detail::', '')}\n```\n\n{legend}"

    def members(self, compound: Element) -> list[str]:
        """Names with one comment share an entry, and entries with the same names a heading."""
        by_comment: dict[tuple[str, str], list[Element]] = defaultdict(list)
        for member in compound.iter("memberdef"):
            if member.get("prot") == "public" and not is_implied(member) and signature(member):
                comment = comment_of(member)
                # Without an example, equal comments are a coincidence.
                owner = "" if "```" in comment else member.findtext("name", "")
                by_comment[comment, owner].append(member)
        by_heading: dict[str, list[str]] = defaultdict(list)
        for (comment, _), members in by_comment.items():
            names = dict.fromkeys(f"`{member.findtext('name')}`" for member in members)
            parts = by_heading[", ".join(names)]
            parts.append(self.declared([signature(member) for member in members]))
            pieces = re.split(r"(```cpp.*?```)", comment, flags=re.DOTALL)
            parts += [p for p in pieces if not (p.startswith("```") and p in parts)]
        return [part for title, parts in by_heading.items() for part in (f"## {title}", *parts)]

    def type_page(self, compound: Element) -> str:
        name = compound.findtext("compoundname", "").removeprefix("aether::")
        head = self.declared([f"{template_head(compound)}{compound.get('kind')} {name};"])
        return "\n\n".join([f"# `{name}`", head, comment_of(compound), *self.members(compound)])

    def pages(self) -> dict[str, str]:
        pages = {}
        for topic in sorted(
            file.stem.removeprefix("group__") for file in self.xml.glob("group__*")
        ):
            if topic not in TOPICS:
                self.faults.append(f"docs/site/reference.py lacks the topic {topic}")
        for topic in TOPICS:
            group = self.compound(f"group__{topic}")
            types = {
                f"{topic}-{'-'.join(re.findall(r'[A-Za-z0-9_]+', words(inner))[1:])}": inner
                for inner in group.findall("innerclass")
                if inner.get("prot") == "public"
            }
            listed = toctree(list(types), ":titlesonly:") if types else ""
            head = [f"# {group.findtext('title')}", comment_of(group), listed]
            pages[topic] = "\n\n".join(head + self.members(group))
            for name, inner in types.items():
                pages[name] = self.type_page(self.compound(inner.get("refid", "")))
        return pages
