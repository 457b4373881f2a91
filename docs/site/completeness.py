"""Finds the public names that lack a comment, a result or an example, in Doxygen's XML."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse


def text_of(elements: list[Element]) -> str:
    return " ".join(text for element in elements for text in element.itertext()).strip()


def has_comment(node: Element) -> bool:
    """An example alone says too little, so the comment must begin with a sentence."""
    return bool(text_of(node.findall("briefdescription")))


def example_of(node: Element) -> str:
    return text_of(node.findall("detaileddescription//programlisting"))


def hides_its_result(member: Element) -> bool:
    is_deduced = re.search(r"\bauto\b|detail::", text_of(member.findall("type")))
    return bool(is_deduced) and member.find(".//simplesect[@kind='return']") is None


def place_of(node: Element) -> str:
    where = node.find("location")
    return "?" if where is None else where.get("file", "?")


def is_implied(member: Element) -> bool:
    """Special members that do what the language says, or nothing."""
    return bool(re.search(r"=\s*(default|delete)$", member.findtext("argsstring", "")))


def faults_of(compound: Element) -> Iterator[str]:
    kind, owner = compound.get("kind"), compound.findtext("compoundname", "")
    is_type = kind in ("class", "struct", "concept")
    if is_type and not has_comment(compound):
        yield f"{place_of(compound)}: {owner} has no comment"
    members = [m for m in compound.iter("memberdef") if m.get("prot") == "public"]
    overloads: dict[str, list[Element]] = defaultdict(list)
    for member in members:
        name = member.findtext("name", "")
        if is_implied(member):
            continue
        arguments = member.findtext("argsstring", "")
        for named in [member, *member.findall("enumvalue")]:
            if not has_comment(named):
                yield f"{place_of(member)}: {named.findtext('name')}{arguments} has no comment"
        if member.get("kind") in ("function", "friend"):
            overloads[name].append(member)
            if hides_its_result(member):
                yield f"{place_of(member)}: {name}{arguments} does not say what it returns"
    for name, functions in overloads.items():
        nodes = functions + ([compound] if is_type else [])
        shown = " ".join(example_of(node) for node in nodes)
        is_unspoken = name.startswith(("operator", "~")) or owner.endswith(f"::{name}")
        if not shown.strip() or not (is_unspoken or re.search(rf"\b{name}\b", shown)):
            yield f"{place_of(functions[0])}: no example of {name} or of its class calls it"


def faults_in(xml: Path) -> list[str]:
    faults: list[str] = []
    for entry in parse(xml / "index.xml").getroot():
        if entry.get("kind") in ("class", "struct", "concept", "group"):
            for compound in parse(xml / f"{entry.get('refid')}.xml").getroot():
                if compound.get("prot", "public") == "public":
                    faults += faults_of(compound)
    return sorted(set(faults))
