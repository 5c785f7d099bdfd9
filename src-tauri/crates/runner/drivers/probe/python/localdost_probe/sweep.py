"""Tries the usual suspects at each place of an example, so that luck plays less of a part."""

from __future__ import annotations

import ast
import re
from itertools import chain
from typing import Iterator

from .guesses import expression
from .mutation import Mutator
from .sites import Sites, sites_of
from .text import Text, last_name, literal, number_text
from .values import SHAPES, Values, Variation, opted_out

MOST_PLACES = 6
MOST_OPTIONS = 8
MOST_JOINED = 4


def sweep(source: str, mutator: Mutator) -> list[Variation]:
    sites, values = sites_of(source), mutator.values
    if sites is None:
        return []
    places = [it for it in sites.values if it[1] and not it[1].endswith("[]")]
    places = [it for it in places if not isinstance(it[0], (ast.Name, ast.Attribute))]
    return [*with_options(sites, mutator)] + [
        (sites.text.replaced(node, new), oddness)
        for node, slot in places[-MOST_PLACES:]
        for new, oddness in chain(
            suspects(sites.text, node, values), joined(node, mutator.seen.get(slot, []))
        )
    ]


def joined(node: ast.expr, seen: list[str]) -> Iterator[Variation]:
    """Tests try one feature at a time, and users write them side by side."""
    text = literal(node)
    if isinstance(text, str) and " " in text:
        others = [literal(it) for it in map(expression, sorted(seen, key=len)) if it]
        for other in [it for it in others if isinstance(it, str) and " " in it][:MOST_JOINED]:
            yield from ((repr(it), 0) for it in (other + text, text + other))


def with_options(sites: Sites, mutator: Mutator) -> Iterator[Variation]:
    """Sets each option of the likeliest call, those that the changed code speaks of first."""
    call = max(sites.calls, key=lambda it: mutator.call_weight(last_name(it)), default=None)
    if call is None:
        return
    plain, named = sites.text.arguments(call)
    options = mutator.options(last_name(call))
    options.sort(
        key=lambda it: (it[0].name not in mutator.words, it[0].name not in mutator.nearby_words)
    )
    for option, owner in options[:MOST_OPTIONS]:
        choices = [(it, 0) for it in sorted(mutator.seen.get(option.name, []), key=len)[:4]]
        if option.default in ("True", "False"):
            choices = [(str(option.default == "False"), 0)]
        elif owner:
            guesses = [mutator.guesser.value(option, owner) for _ in range(3)]
            choices += [(it, 1) for it in [*guesses, *plain[:1]]]
        for value, oddness in dict.fromkeys(choices):
            yield sites.text.with_arguments(call, plain, {**named, option.name: value}), oddness


def suspects(text: Text, node: ast.expr, values: Values) -> Iterator[Variation]:
    value, source = literal(node), text.operand(node)
    yield "None", 1
    if isinstance(value, bool):
        yield repr(not value), 0
    elif isinstance(value, (int, float)):
        yield from ((number_text(it), int(it < 0)) for it in numbers(value, values))
        yield from ((it, 1) for it in ("0.5", "12.5", "1.0"))
    elif isinstance(value, str) and re.fullmatch(r"\d{1,200}", value):
        yield from ((repr(str(it)), int(it < 0)) for it in numbers(int(value), values))
    elif isinstance(value, str):
        yield "''", 0
        for piece in [" ", "\n", "\U0001f600", *list(dict.fromkeys(values.strings))[:6]]:
            oddness = int("%" in value)
            yield from ((repr(it), oddness) for it in (piece, value + piece, piece + value))
    elif isinstance(node, (ast.List, ast.Tuple)) or last_name(node) in ("range", "iter"):
        yield "[]", 0
        yield from ((shape.format(source), oddness) for shape, oddness in SHAPES.items())
        yield from ((opted_out(source, it), 1) for it in dict.fromkeys(values.specials))


def numbers(value: float, values: Values) -> list[float]:
    known = list(dict.fromkeys(values.numbers))[:10]
    # Code that is given large numbers has thresholds among them.
    powers = range(1, 41 if abs(value) >= 1000 else 4)
    edges = [it + step for it in known for step in (-1, 0, 1) if it + step >= 0]
    return [0, 1, -1, *edges, *(10**it for it in powers)]
