"""Spells a declaration of Doxygen's XML as a user should read it."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

#: What each internal name in a signature stands for.
TERMS = {
    "AnyArray": "an Array of any layout",
    "AnyGrid": "a Grid",
    "AnyInteger": "any integer",
    "AnyMask": "a Mask",
    "AnyOrder": "terms add up in any order",
    "AnyPack": "a Pack",
    "AnyView": "a View or an OwningView",
    "Arithmetic": "a built-in number",
    "ArrayAssignment": "defined for an expression, a view, an Item and a number",
    "ArrayOrView": "an Array or a view",
    "Assignable": "an Array, a view, an expression, an Item or a number",
    "AxisRange": "a count, a `range` or a `static_range`",
    "AxisValues": "one number, or one for each axis",
    "Batch": "an Array, a view or an expression; a Grid where the guide on Grids says so",
    "BatchOperands": "Arrays, views or expressions, perhaps beside Items and numbers",
    "BatchPart": "a slice or a component of an Array",
    "BatchTarget": "an Array, a view or a part of one that can be written",
    "Beyond": "a number, or a value of `Outside`",
    "BlockedSamples": "the spacing of samples in blocks",
    "Components": "the extents of one sample",
    "Copyable": "an Array, a Grid, a view, a `Kokkos::View` or an mdspan",
    "ExecutionSpace": "a Kokkos execution space instance",
    "FloatingOperand": "a real number, or a Pack of floats or doubles",
    "ForEachAxis": "one value for each axis",
    "FromPointer": "a pointer",
    "GhostLayers": "what `ghosts(n)` gives",
    "HostOnly": "left out on the device",
    "IndexBox": "what `indices(range...)` gives",
    "IndexList": "integers in a container, an Array, a view or an expression",
    "Integer": "any integer",
    "IntegerPackAndNumber": "a Pack of integers and an integer",
    "ItemOf": "the Item of one sample",
    "ItemOrRef": "an Item or an ItemRef",
    "LaneOf": "the type of one lane",
    "Levels": "numbers in braces or in a `std::vector`",
    "ListedValue": "an Item or a number",
    "LooseLayout": "any layout",
    "Mdspan": "any library's mdspan",
    "MixedOperands": "two Packs of different types, or a Pack of integers and a real number",
    "NarrowPackAndNumber": "a Pack of integers narrower than `int`, and an integer",
    "Number": "a built-in number, `Half` or a `Kokkos::complex`",
    "OnCells": "a Grid or an expression of Grids",
    "OwnPack": "a Pack",
    "PackShift": "integers, of which one is a Pack",
    "PartOf": "the real type of a number or a Pack",
    "Real": "a real number or a Pack",
    "RoundLink": "refers to the Accumulator",
    "Sample": "an Item, `view[i]` or a kernel's sample",
    "SampleGroup": "`Lanes` or a Pack of indices",
    "SampleOperands": "Items, `view[i]` or a kernel's samples, perhaps beside numbers and Packs",
    "Savable": "an Array, a Grid, a view, an expression, a Tensor, a `Kokkos::View` or an mdspan",
    "Scalar": "a number, a Pack or a Mask",
    "ScalarBatch": "an Array, a view or an expression with one number in each sample",
    "Selectable": "numbers or Packs",
    "SignedPackAndLargerNumber": "a Pack of signed integers, and an integer of a larger range",
    "SizeOrOption": "an extent, or an option such as `uninitialized`",
    "SizedList": "a container of Items or numbers",
    "StaticVector": "an Item or `view[i]` with one static axis",
    "StreamLike": "a Stream or a Kokkos execution space instance",
    "Summands": "an Array, a view, an expression, an Item or a number",
    "Tabulated": "an Array, a view, an expression or a list in braces",
    "TeamHint": "a layout, or `team_workers`",
    "Value": "the number or the Pack that an argument reads as",
    "WholeView": "all of the view",
    "base_view": "the view that an OwningView holds",
    "block_for": "a cache line's worth of samples on a CPU, and 32 on a GPU",
    "is_complex": "whether a type is a complex number",
    "is_part": "whether an expression is a part of an Array",
    "native_width": "the lanes of one register",
    "tensors_among": "how many of the types are Tensors",
}


def plain(node: Element | None) -> str:
    return " ".join("".join(node.itertext()).split()) if node is not None else ""


def words(node: Element | None) -> str:
    """Without the spaces that Doxygen puts into a type."""
    return re.sub(r"(?<=<) | (?=>(?![ =]\s*\d))| (?=[&*]+(?:\.\.\.)?$)", "", plain(node))


def internal_names(code: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"detail::(\w+)", code)))


def is_explained(code: str) -> bool:
    return all(name in TERMS for name in internal_names(code))


def parameter(node: Element) -> str:
    kind, name, default = (words(node.find(tag)) for tag in ("type", "declname", "defval"))
    default = default.replace("detail::no_stream", "{}")
    return f"{kind} {name}".strip() + words(node.find("array")) + (default and f" = {default}")


def template_head(node: Element) -> str:
    parameters = ", ".join(map(parameter, node.findall("templateparamlist/param")))
    return parameters and f"template <{parameters}>\n"


def signature(member: Element) -> str:
    """Empty for a constructor that only Aether can call."""
    kind, head = member.get("kind"), template_head(member)
    name, result = member.findtext("name", ""), words(member.find("type"))
    if kind == "typedef":
        return f"{head}using {name} = {result if is_explained(result) else '/* unspecified */'};"
    if kind in ("define", "enum"):
        return f"#define {name}" if kind == "define" else f"enum class {name};"
    result = result if is_explained(result) else "auto"
    static = "static " if member.get("static") == "yes" else ""
    space = re.match(r"aether::(\w+::)\w+$", member.findtext("qualifiedname", ""))
    if space and member.get("id", "").startswith("group"):
        name = space[1] + name
    start = f"{static}{result} {name}".strip()
    if kind == "variable":
        return f"{head}{start};"
    parameters = list(map(parameter, member.findall("param")))
    if result in ("", "constexpr") and not is_explained(" ".join(parameters)):
        return ""
    joined = ", ".join(parameters)
    if len(start + joined) > 76:
        joined = "\n    " + ",\n    ".join(parameters)
    constness = " const" if member.get("const") == "yes" else ""
    reference = {"lvalue": "&", "rvalue": "&&"}.get(member.get("refqual", ""), "")
    clause = words(member.find("requiresclause"))
    constraint = clause and f"\n  requires {clause}"
    return f"{head}{start}({joined}){constness}{reference}{constraint};"
