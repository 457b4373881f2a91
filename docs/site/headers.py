"""Reduces a header to the declarations that a user can name, spelt out for Doxygen."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import count

DETAIL = re.compile(
    r"^namespace ((?:\w+::)*detail) \{(?:\n[^\n]*\n\}$|.*?^\}  // namespace \1$)",
    re.MULTILINE | re.DOTALL,
)
DEFINITION = re.compile(r"^#define (AETHER_\w+)\((.*?)\) ((?:.*\\\n)*.*)\n", re.MULTILINE)
INVOCATION = re.compile(r"\b(AETHER_\w+)\(([^()]*)\)")
COMMENTED_INVOCATIONS = re.compile(r"^((?: *///.*\n)*)((?: *AETHER_\w+\(.*\)\n)+)", re.MULTILINE)
#: What says nothing to a user, or, as `explicit(condition)` does, derails Doxygen's parser.
NOISE = re.compile(
    r"^#include .*|\[\[maybe_unused\]\] |\bexplicit\((?:[^()]|\([^()]*\))*\)"
    r"|^template <.*>\nstruct std::[^{]*\{(?:\};|(?:\n.*)*?\n\};)"
    r"|^ *(?:template <.*>\s*)?friend (?:class|struct|.*\bdetail::\w+\().*;$",
    re.MULTILINE,
)
#: What `with_distinct_overloads` adds to a name, to be taken out of Doxygen's output again.
MARK = re.compile(r"_overload\d+_")

Macros = dict[str, tuple[list[str], str]]
numbers = count()


def macros_in(headers: Iterable[str]) -> Macros:
    return {
        name: (parameters.split(", "), re.sub(r" *\\\n", "\n", body))
        for header in headers
        for name, parameters, body in DEFINITION.findall(header)
    }


def expand(code: str, macros: Macros) -> str:
    def replace(call: re.Match[str]) -> str:
        if call[1] not in macros:
            return call[0]
        parameters, body = macros[call[1]]
        values = dict(zip(parameters, call[2].split(", "), strict=False))
        body = re.sub(r"\w+", lambda word: values.get(word[0], word[0]), body)
        return expand(body.replace("##", ""), macros)

    return INVOCATION.sub(replace, code)


def functions_in(code: str) -> Iterator[str]:
    """Cuts a run of function definitions after each closing brace."""
    start = depth = 0
    for token in re.finditer(r"[({]|[)}]", code):
        depth += 1 if token[0] in "({" else -1
        if depth == 0 and token[0] == "}":
            yield code[start : token.end()].strip()
            start = token.end()


def with_macros_expanded(header: str, macros: Macros) -> str:
    """A comment above lines of macros goes to each function."""

    def replace(run: re.Match[str]) -> str:
        return "".join(f"{run[1]}{each}\n" for each in functions_in(expand(run[2], macros)))

    return COMMENTED_INVOCATIONS.sub(replace, DEFINITION.sub("", header))


def with_distinct_overloads(header: str) -> str:
    """Doxygen would merge overloads that differ only in their constraints."""
    names = set(
        re.findall(r"(?:[<,] ?class|(?:detail|std)::\w+)(?:\.\.\.)? ([A-Z]\w*)[,> ]", header)
    )

    def mark(name: re.Match[str]) -> str:
        return f"{name[0]}_overload{next(numbers)}_" if name[0] in names else name[0]

    return re.sub(r"(?<!detail::)\b[A-Z]\w*(?= ?[&*.]* [a-z_]\w*[,)]|&[,)])", mark, header)


def public_part(header: str, group: str, macros: Macros) -> str:
    """Without `detail` and the inline namespaces, and with its names in Doxygen's `group`."""
    text = with_macros_expanded(DETAIL.sub("", header), macros | macros_in([header]))
    text = re.sub(r"^(inline namespace|\}  // namespace) AETHER_.*", "", text, flags=re.MULTILINE)
    text = NOISE.sub("", text)
    for name in re.findall(r"^#undef (\w+)", text, flags=re.MULTILINE):
        text = re.sub(rf"^#define {name}\b.*", "", text, flags=re.MULTILINE)
    text = re.sub(r"^using (\w+::(\w+));", r"constexpr auto \2 = \1;", text, flags=re.MULTILINE)
    text = with_distinct_overloads(text)
    opened = f"\n/// @addtogroup {group}\n/// @{{\n\n"
    text = re.sub(
        r"^namespace aether\S* \{", rf"\n/// @}}\n\g<0>{opened}", text, flags=re.MULTILINE
    )
    text = re.sub(
        r"^\}  // namespace aether.*", rf"/// @}}\n\g<0>{opened}", text, flags=re.MULTILINE
    )
    return f"/// @file\n{opened}{text}\n/// @}}\n"
