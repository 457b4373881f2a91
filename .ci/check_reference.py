"""Fails if Doxygen has not seen a name that the compiler takes for public.

The argument is the folder of Doxygen's XML. Standard input is Clang's JSON dump of every
declaration whose name holds "aether".
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SCOPES = {"NamespaceDecl", "CXXRecordDecl", "EnumDecl", "ClassTemplateDecl"}
NAMED = SCOPES | {
    "CXXMethodDecl",
    "EnumConstantDecl",
    "FieldDecl",
    "FunctionDecl",
    "FunctionTemplateDecl",
    "TypeAliasDecl",
    "TypeAliasTemplateDecl",
    "UsingDecl",
    "VarDecl",
    "VarTemplateDecl",
}


def public_names(node: dict[str, Any]) -> Iterator[str]:
    name = node.get("name", "").split("::")[-1]
    # One that is defined outside its own scope has been seen there, or belongs to detail.
    if node["kind"] not in NAMED or name == "detail" or "parentDeclContextId" in node:
        return
    if not node.get("isImplicit") and not node.get("isInline") and re.fullmatch(r"\w+", name):
        yield name
    is_public = node.get("tagUsed") != "class"
    for child in node.get("inner", []) if node["kind"] in SCOPES else []:
        if child.get("kind") == "AccessSpecDecl":
            is_public = child["access"] == "public"
        elif is_public and "kind" in child:
            yield from public_names(child)


def public_macros() -> set[str]:
    headers = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("include/**/*.h"))
    defined = set(re.findall(r"#define (AETHER_(?!DETAIL_)\w+)", headers))
    return defined - set(re.findall(r"#undef (\w+)", headers))


def main() -> None:
    dumps = re.split(r"^(?=\{$)", sys.stdin.read(), flags=re.MULTILINE)
    nodes = [json.loads(dump) for dump in dumps if dump.strip()]
    names = {name for node in nodes if node.get("name") == "aether" for name in public_names(node)}
    if not names:
        sys.exit("The dump holds no namespace aether.")
    xml = "".join(file.read_text(encoding="utf-8") for file in Path(sys.argv[1]).glob("*.xml"))
    described = set(re.findall(r"(\w+)</(?:compound)?name>", xml))
    if missing := sorted((names | public_macros()) - described):
        sys.exit("The reference lacks these; see docs/site/headers.py: " + " ".join(missing))


if __name__ == "__main__":
    main()
