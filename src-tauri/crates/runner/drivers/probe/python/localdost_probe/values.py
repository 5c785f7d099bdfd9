"""Variations of a single value, as source."""

from __future__ import annotations

import ast
import re
from random import Random
from typing import Any, Tuple

from .text import NOT_LITERAL, Text, last_name, literal, number_text

# New source, and how far it strays from what a caller would pass: 0, 1 or 2.
Variation = Tuple[str, int]

NUMBERS = [0, 1, -1, 2, 3, 7, 10, 59, 60, 100, 255, 999, 1000, 1024, 10**6]
PIECES = [
    *" \n\t-_.,:/\\'\"%{}<>&=#0aZ",
    "\r\n",
    "\u00e9",
    "\U0001f600",
    "\u4e2d",
    "  ",
    "--",
    "..",
]
STRANGERS = ["0", "1", "''", "'a'", "[]", "{}", "()", "True", "False", "1.5", "b'a'"]
ZONES = ["dt.timezone.utc", "dt.timezone(dt.timedelta(hours=5, minutes=30))"]
SHAPES = {
    "tuple({})": 0,
    "iter({})": 0,
    "(it for it in {})": 0,
    "deque({})": 1,
    "dict.fromkeys({})": 1,
    "type('Items', (), {{'__iter__': lambda _: iter({})}})()": 1,
    "type('Items', (), {{'__getitem__': lambda _, at: {}[at]}})()": 1,
}


def opted_out(items: str, special: str) -> str:
    """A special method that is set to None declares its operation unavailable."""
    return f"type('Items', (), {{'__iter__': lambda _: iter({items}), {special!r}: None}})()"


class Values:
    def __init__(self, random: Random, changed: list[object], near: list[object]) -> None:
        self.random = random
        constants = changed * 3 + near
        self.numbers: list[Any] = [it for it in constants if isinstance(it, (int, float))]
        self.strings = [it for it in constants if isinstance(it, str) and it]
        self.specials = [it for it in self.strings if re.fullmatch(r"__\w+__", it)]
        for whole in list(dict.fromkeys(self.strings)):
            plain = re.sub(r"\\[sb]", " ", whole).replace("\\d", "1").replace("\\w", "a")
            self.strings += re.findall(r"\w+|[^\w\\]", plain)[:12]

    def vary(self, text: Text, node: ast.expr) -> Variation:
        source, value, roll = text.operand(node), literal(node), self.random.random()
        if isinstance(value, bool) and roll < 0.85:
            return repr(not value), 0
        if roll < 0.05:
            return "None", 1
        if roll < 0.08:
            return self.random.choice(STRANGERS), 2
        if isinstance(value, (int, float)):
            return self.number(value)
        if isinstance(value, str) and re.fullmatch(r"-?[1-9]\d{0,200}", value) and roll > 0.4:
            new, oddness = self.number(int(value))
            return repr(str(10 ** int(new[4:])) if new.startswith("10**") else new), oddness
        if isinstance(value, str):
            if roll < 0.13:
                return self.shaped(source)[0], 1
            # A format that is cut or padded at random is seldom a valid one.
            return repr(self.string(value)), int(bool(re.search(r"%[\w.(]", value)))
        if isinstance(value, bytes):
            return repr(self.string(value.decode("latin-1")).encode()), 0
        if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
            return self.shaped(source) if roll < 0.3 else self.sequence(text, node)
        if isinstance(node, ast.Dict):
            return self.mapping(text, node)
        if value is not NOT_LITERAL:
            return self.random.choice([*STRANGERS, repr(self.piece())]), 1
        return self.computed(source, last_name(node))

    def computed(self, source: str, name: str) -> Variation:
        if re.search("datetime|now$", name, re.I):
            return f"{source}.replace(tzinfo={self.random.choice([*ZONES, 'None'])})", 0
        if re.search("date|today|delta", name, re.I):
            unit = self.random.choice(["days", "seconds", "microseconds"])
            return f"({source} + dt.timedelta({unit}={self.number(1)[0]}))", 0
        if name == "range":
            return f"list({source})", 0
        return self.shaped(source) if self.random.random() < 0.7 else (f"[{source}]", 2)

    def shaped(self, source: str) -> Variation:
        if self.specials and self.random.random() < 0.3:
            return opted_out(source, self.random.choice(self.specials)), 1
        shape = self.random.choice([*SHAPES, "iter({})", "iter({})"])
        return shape.format(source), SHAPES[shape]

    def number(self, value: float) -> Variation:
        pick, roll = self.random.choice, self.random.random()
        known = pick(self.numbers or NUMBERS)
        if abs(value) > 1e300 or abs(known) > 1e300:
            return "1", 0
        if roll < 0.12:
            return number_text(pick([float(value), value + 0.5, value / 3, value - 0.001])), 1
        if roll < 0.16:
            odd = [f"Decimal('{value}')", f"Fraction({int(value)}, 3)", f"'{value}'", "True"]
            return pick([*odd, "float('inf')", "float('nan')", "-0.0"]), 2
        if roll < 0.4:
            new = known + pick([0, 0, 1, -1])
        elif roll < 0.5:
            new = pick([value * known, value + known, known**2, int(value) // 2])
        elif roll < 0.62:
            digits = len(str(int(value))) + self.random.randrange(-1, 4)
            new = 10 ** pick([digits, digits, self.random.randrange(40)]) - pick([0, 0, 1])
        elif roll < 0.75:
            new = pick(NUMBERS)
        else:
            new = pick([value + 1, value - 1, -value, value * 2, value * 10, value * 1000])
        if isinstance(value, float):
            return number_text(float(new)), 0
        return number_text(new), int(isinstance(new, float) or new < 0 <= value)

    def piece(self) -> str:
        return self.random.choice(self.strings if self.strings and self.flip() else PIECES)

    def flip(self) -> bool:
        return self.random.random() < 0.5

    def length(self) -> int:
        sizes = [it for it in self.numbers if isinstance(it, int) and 0 < it <= 300]
        return self.random.choice(sizes or [2, 5, 20]) + self.random.choice([-1, 0, 1])

    def string(self, value: str) -> str:
        pick, piece = self.random.choice, self.piece()
        words = re.findall(r"\w+|\s+|.", value, re.S) or [""]
        start = self.random.randrange(len(words))
        end = start + pick([1, 1, 2, 3])
        before, part, after = ("".join(it) for it in (words[:start], words[start:end], words[end:]))
        cut, size = self.random.randrange(len(value) + 1), self.length()
        number = str(pick(self.numbers + NUMBERS))
        return pick(
            [
                "",
                piece,
                piece + value,
                value + piece,
                before + piece + part + after,
                before + piece + after,
                before + after,
                before + part * 2 + after,
                before + pick([part.upper(), part.lower(), part.title()]) + after,
                value[:cut] + piece + value[cut:],
                pick([value[:cut], value[cut:]]),
                ((value or "a") * size)[:size],
                re.sub(r"\d+", number, value, count=1) if re.search(r"\d", value) else number,
            ]
        )[:2000]

    def sequence(self, text: Text, node: ast.List | ast.Tuple | ast.Set) -> Variation:
        items = [text.of(it) for it in node.elts]
        one, cut = self.random.choice(items or ["1", "'a'"]), self.random.randint(0, len(items))
        items, oddness = self.random.choice(
            [
                ([], 0),
                ([one], 0),
                (items[:cut], 0),
                (items[:cut] + items[cut + 1 :], 0),
                ([*items[:cut], one, *items[cut:]], 0),
                (items[::-1], 0),
                (self.random.sample(items, len(items)), 0),
                (((items or [one]) * 40)[: min(self.length(), 40)], 0),
                ([*items[:cut], "None", *items[cut:]], 1),
                ([*items, f"[{one}]"], 1),
            ]
        )
        inner = ", ".join(items)
        if isinstance(node, ast.List):
            return f"[{inner}]", oddness
        if isinstance(node, ast.Set):
            return f"{{{inner}}}" if items else "set()", oddness
        return f"({inner}{',' * (len(items) == 1)})", oddness

    def mapping(self, text: Text, node: ast.Dict) -> Variation:
        entries = zip(node.keys, map(text.of, node.values))
        pairs = [f"{text.of(key)}: {it}" if key else f"**{it}" for key, it in entries]
        if pairs and self.flip():
            del pairs[self.random.randrange(len(pairs))]
        else:
            value = self.random.choice([*map(text.of, node.values), *STRANGERS, "None"])
            pairs.append(f"{self.piece()!r}: {value}")
        return "{" + ", ".join(pairs) + "}", 0
