"""Makes an example as small as it can be while it shows the same difference."""

from __future__ import annotations

import ast
import re
from dataclasses import replace
from itertools import product
from typing import Any, Callable, Iterator, List

from .difference import NOTHING, Difference, compare
from .guesses import expression
from .pool import Pool
from .sites import last_shown, sites_of
from .steps import needed_by, step
from .text import DEFS, IMPORTS, Edit, Text, call_text, last_name, literal, number_text, parsed

LONG_RESULT = 80
ROUNDS = 14
TRIES_PER_ROUND = 60
WRAPPERS = {"iter", "tuple", "list", "deque", "str", "float", "fromkeys"}
Edits = List[Edit]


def shrink(
    found: Difference, pool: Pool, deadline: float, is_alike: Callable[[Difference], bool]
) -> Difference:
    def attempt(sources: list[str]) -> list[Difference | None]:
        steps = 20_000 + 4 * found.base.steps
        results = pool.run([(it, steps) for it in sources], deadline)
        examples = [replace(found.example, source=it) for it in sources]
        compared = [compare(it, *both) for it, both in zip(examples, results)]
        return [
            it if it and it.nature == found.nature and is_alike(it) else None for it in compared
        ]

    tried = {found.example.source}
    for _ in range(3 if found.kind == "hang" else ROUNDS):
        text = parsed(found.example.source)
        if text is None:
            break
        options = {tidied(text.edited(it)): it for it in reductions(text)}
        sources = [it for it in options if it not in tried][:TRIES_PER_ROUND]
        tried.update(sources)
        good = [it for it in attempt(sources) if it]
        if not good and len(sources) < TRIES_PER_ROUND:
            break
        if good:
            good.sort(key=lambda it: len(it.example.source))
            # Several at once save rounds.
            parts = [options[it.example.source] for it in good]
            joint = [parts[:count] for count in {len(parts), len(parts) // 2, 2} if count > 1]
            merged = [tidied(text.edited({e for part in it for e in part})) for it in joint]
            good += [it for it in attempt(merged) if it]
            found = min(good, key=lambda it: len(it.example.source))
    return found


def tidied(source: str) -> str:
    return re.sub(r"(?m)^[ \t]*\n", "", source)


def reductions(text: Text) -> Iterator[Edits]:
    """Those that take the most away come first."""
    steps = [it for it in (step(text.of(node)) for node in text.tree.body) if it]
    for at, last in enumerate(steps):
        needed = "".join(it.source + "\n" for it in needed_by(last, steps[:at]))
        if last.shows and len(needed) < len(text.source) * 0.7:
            yield [((0, len(text.data)), needed)]
    for holder in ast.walk(text.tree):
        body = getattr(holder, "body", None)
        for node in reversed(body) if isinstance(body, list) else ():
            if len(body or ()) > 1:
                yield [(text.span(node), "")]
            elif not isinstance(node, ast.Pass) and holder is not text.tree:
                yield [(text.span(node), "pass")]
        for node in getattr(holder, "decorator_list", ()):
            start, end = text.span(node)
            yield [((start - 1, end), "")]
    yield from simpler_statements(text)
    sites = sites_of(text.source)
    for call in sites.calls if sites else ():
        yield from ([(text.span(call), it)] for it in simpler_calls(text, call))
    for node, _ in sites.values if sites else ():
        smaller = (it for it in simpler_values(text, node) if len(it) < len(text.of(node)))
        yield from ([(text.span(node), it)] for it in smaller)


def simpler_statements(text: Text) -> Iterator[Edits]:
    names = [it for it in ast.walk(text.tree) if isinstance(it, ast.Name)]
    for node in text.tree.body:
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            uses = [it for it in names if it.id == node.targets[0].id and it is not node.targets[0]]
            value = text.operand(node.value)
            if len(uses) == 1 or (
                uses and isinstance(node.value, ast.Constant) and len(value) < 12
            ):
                yield [(text.span(node), ""), *((text.span(it), value) for it in uses)]
            elif not uses and node is text.tree.body[-1]:
                yield [(text.span(node), f"show({value})")]
        elif isinstance(node, ast.Expr) and last_name(node.value) == "show":
            for shown in getattr(node.value, "args", []) if node is not text.tree.body[-1] else ():
                yield [(text.span(node), text.of(shown))]
        elif not isinstance(node, (*DEFS, *IMPORTS, ast.ClassDef)):
            inner = [it for it in getattr(node, "body", []) if it.lineno == it.end_lineno]
            yield from ([(text.span(node), text.of(it))] for it in inner)


def simpler_calls(text: Text, call: ast.Call) -> Iterator[str]:
    callee, (plain, named) = text.operand(call.func), text.arguments(call)
    spread = getattr(call.args[0], "value", None) if call.args else None
    if isinstance(spread, (ast.List, ast.Tuple)) and plain[0].startswith("*"):
        yield call_text(callee, [*map(text.of, spread.elts), *plain[1:]], named)
    for name in named:
        yield call_text(callee, plain, {key: it for key, it in named.items() if key != name})
    if plain:
        yield call_text(callee, plain[:-1], named)
    if len(plain) == 1 and last_name(call) in WRAPPERS:
        yield plain[0]


def shorter(items: list[str]) -> Iterator[list[str]]:
    """Never down to nothing, which is a special case of its own."""
    size = len(items) // 2
    while size:
        for start in range(0, len(items), size):
            yield items[:start] + items[start + size :]
        size = size // 2 if len(items) // size < 8 else 0


def simpler_values(text: Text, node: ast.expr) -> Iterator[str]:
    value = literal(node)
    if isinstance(node, (ast.List, ast.Tuple)):
        for items in shorter([text.of(it) for it in node.elts]):
            inner = ", ".join(items)
            yield (
                f"[{inner}]" if isinstance(node, ast.List) else f"({inner}{',' * (len(items) < 2)})"
            )
    elif isinstance(node, ast.Dict) and all(node.keys):
        pairs = [f"{text.of(k)}: {text.of(it)}" for k, it in zip(node.keys, node.values) if k]
        yield from ("{" + ", ".join(it) + "}" for it in shorter(pairs))
    elif isinstance(value, str) and len(value) > 6:
        # Brackets often go only together.
        groups = re.findall(r"[({[<].*?[)}\]>]+|[^({[<]+", value, re.S)
        yield from (repr(it) for it in groups if 1 < len(groups) < 30)
        for at, count in product(range(len(groups)), (1, 2)) if 2 < len(groups) < 12 else ():
            yield repr("".join(groups[:at] + groups[at + count :]))
        words = re.findall(r"\w+|\s+|.", value, re.S)
        yield from (repr("".join(it)) for it in shorter(words if len(words) > 2 else list(value)))
    elif type(value) in (int, float) and len(text.of(node)) > 4:
        yield from map(number_text, [type(value)(1), round(value, 1), round(value, 3)])
        if isinstance(value, int) and value > 0:
            yield from (number_text(10 ** (len(str(value)) - it)) for it in (1, 0))


def focused(found: Difference) -> list[Difference]:
    """The same example, showing a result that it dropped, or the changed part of a long one."""
    text = parsed(found.example.source)
    shown = last_shown(text) if text else None
    last = text.tree.body[-1] if text else None
    if text and found.before == NOTHING and isinstance(last, ast.Expr) and not shown:
        example = replace(found.example, source=text.replaced(last, f"show({text.of(last)})"))
        return [replace(found, example=example)]
    if not text or not shown or max(len(found.before), len(found.after)) < LONG_RESULT:
        return []
    before, after = (expression(it) for it in (found.before, found.after))
    path = path_to_change(literal(before), literal(after)) if before and after else ""
    example = replace(found.example, source=text.replaced(shown, text.operand(shown) + path))
    return [replace(found, example=example)] if path else []


def path_to_change(before: Any, after: Any) -> str:
    if type(before) is not type(after) or max(len(repr(before)), len(repr(after))) < LONG_RESULT:
        return ""
    if isinstance(before, str):
        inner = path_to_change(before.splitlines(), after.splitlines()) if "\n" in before else ""
        return inner and f".splitlines(){inner}"
    keys: list[Any] = []
    if isinstance(before, dict):
        keys = [it for it in before if it in after]
    elif isinstance(before, (list, tuple)) and len(before) == len(after):
        keys = list(range(len(before)))
    differing = [it for it in keys if before[it] != after[it]]
    return "".join(f"[{it!r}]{path_to_change(before[it], after[it])}" for it in differing[:1])
