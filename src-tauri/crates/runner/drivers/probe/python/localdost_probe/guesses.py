"""Makes up calls from signatures and annotations."""

from __future__ import annotations

import ast
import re
from random import Random

from .index import Function, Index, Parameter
from .text import NOT_LITERAL, call_text, is_private, last_name, literal, parsed

MOMENT = "dt.datetime(2020, 2, 29, 12, 30)"
ITEMS = ["[1, 2, 3]", "['a', 'b']", "[3, 1, 2, 1]", "[[1, 2], [3]]", "[]"]
BY_TYPE = {
    "int": ["1", "2", "3", "0", "10", "-1", "100"],
    "float": ["1.5", "0.0", "10.25", "-2.5", "100.0"],
    "str": ["'a'", "'Hello world'", "'a,b c'", "'1'", "''", "'a/b.txt'"],
    "bytes": ["b'abc'", "b''"],
    "bool": ["True", "False"],
    "none": ["None"],
    "list": ITEMS,
    "dict": ["{'a': 1}", "{}", "{'a': 'x', 'b': 'y'}"],
    "callable": ["(lambda *a: a[0])", "bool", "str", "(lambda *a: None)"],
    "datetime": [MOMENT, "dt.datetime(2021, 1, 1, tzinfo=dt.timezone.utc)"],
    "date": ["dt.date(2020, 2, 29)"],
    "timedelta": ["dt.timedelta(seconds=90)", "dt.timedelta(days=2)"],
    "decimal": ["Decimal('1.50')", "Decimal('100')"],
    "path": ["Path('a/b.txt')"],
    "type": ["int", "str"],
}
SEQUENCES = {"list", "sequence", "iterable", "collection", "iterator", "set", "tuple", "frozenset"}
MAPPINGS = {"dict", "mapping", "mutablemapping"}
BY_NAME = {
    "callable": r"func|fn|pred|callback|^key$",
    "bool": r"^(is|has|use|allow|show|with|no)_|strict|enabled?$|reverse|force",
    "int": r"^[nikr]$|count|size|num|index|len|limit|width|depth|step|max|min|page|_id$|qty",
    "float": r"price|amount|rate|ratio|total|score|weight|percent|seconds|timeout",
    "datetime": r"date|time$|when|now|_at$",
    "dict": r"data|config|options|params|settings|mapping|headers|payload|attrs|meta",
    "str": r"text|name|^s$|str|path|url|txt|line$|msg|message|word$|prefix|suffix|sep|code|query",
    "list": r"iter|seq|list|[^s]s$",
}
SPECIAL = {
    "__repr__": "repr({0})",
    "__str__": "str({0})",
    "__len__": "len({0})",
    "__bool__": "bool({0})",
    "__iter__": "list({0})",
    "__next__": "list({0})",
    "__reversed__": "reversed({0})",
    "__call__": "{0}({1})",
    "__getitem__": "{0}[{1}]",
    "__contains__": "{1} in {0}",
    "__eq__": "{0} == {1}",
    "__lt__": "{0} < {1}",
    "__hash__": "len({{{0}, copy.copy({0})}})",
}
FIELD_HOLDERS = {"dataclass", "define", "frozen", "NamedTuple", "BaseModel", "TypedDict"}


class Guesser:
    def __init__(self, index: Index, random: Random) -> None:
        self.index, self.random = index, random
        self.imports = {
            "dt": "import datetime as dt",
            "copy": "import copy",
            "Decimal": "from decimal import Decimal",
            "Fraction": "from fractions import Fraction",
            "Path": "from pathlib import Path",
            "deque": "from collections import deque",
        }

    def with_imports(self, source: str) -> str:
        for name in sorted(
            self.imports.keys() & set(re.findall(r"(?<![\w.'])\w+(?=[.(])", source))
        ):
            if not re.search(rf"(import|as|class|def) {name}\b|\b{name} = ", source):
                source = f"{self.imports[name]}\n{source}"
        return source

    def named(self, path: str, name: str) -> str:
        statement = self.index.import_line(path, name)
        if statement:
            self.imports[name] = statement
        return name

    def example(self, function: Function) -> str:
        if function.owner is None:
            call = self.call(self.named(function.path, function.name), function)
        elif function.node.name in ("__init__", "__new__", "__post_init__"):
            call = self.instance(function.owner.name)
        elif function.decorators & {"staticmethod", "classmethod"}:
            call = self.use(self.named(function.path, function.owner.name), function)
        else:
            setup = f"subject = {self.instance(self.heir(function.owner.name))}\n"
            return self.with_imports(f"{setup}show({self.use('subject', function)})\n")
        return self.with_imports(f"show({call})\n")

    def heir(self, name: str) -> str:
        """The class or one below it, since a base class is often of no use by itself."""
        for _ in range(self.random.randrange(4)):
            classes = self.index.classes.items()
            heirs = [it for it, (_, node) in classes if name in map(last_name, node.bases)]
            name = self.random.choice([it for it in heirs if not is_private(it)] or [name])
        return name

    def use(self, receiver: str, method: Function) -> str:
        name = method.node.name
        if any(it.endswith(("property", "setter")) for it in method.decorators):
            return f"{receiver}.{name}"
        if name in SPECIAL:
            is_comparison = name in ("__eq__", "__lt__")
            others = [f"copy.copy({receiver})"] if is_comparison else self.required(method, 1)
            return SPECIAL[name].format(receiver, ", ".join(others))
        return self.call(f"{receiver}.{name}", method)

    def required(self, function: Function, depth: int) -> list[str]:
        needed = [it for it in function.parameters if it.default is None and it.by_position]
        return [self.value(it, function, depth) for it in needed]

    def call(self, callee: str, function: Function, depth: int = 0) -> str:
        plain, named = self.required(function, depth), {}
        for it in function.parameters:
            is_needed = it.default is None and not it.by_position
            if is_needed or (it.default and it.by_name and self.random.random() < 0.2 - depth / 8):
                named[it.name] = self.value(it, function, depth)
        if function.node.args.vararg and not named:
            plain += [self.any_value() for _ in range(self.random.randrange(3))]
        return call_text(callee, plain, named)

    def instance(self, name: str, depth: int = 0) -> str:
        path, node = self.index.classes[name]
        self.named(path, name)
        marks = {*self.index.ancestry(name), *map(last_name, node.decorator_list)}
        members = [last_name(it.targets[0]) for it in node.body if isinstance(it, ast.Assign)]
        if members and any(it.endswith("Enum") for it in marks):
            return f"{name}.{self.random.choice(members)}"
        constructor = self.index.signature(name)
        if constructor:
            return self.call(name, constructor, depth)
        fields = [it for it in node.body if isinstance(it, ast.AnnAssign)]
        fields = [it for it in fields if not it.value or self.random.random() < 0.3]
        named = {last_name(it.target): self.typed(it.annotation, depth + 1) for it in fields}
        return call_text(name, [], named if marks & FIELD_HOLDERS else {})

    def any_value(self) -> str:
        return self.random.choice(BY_TYPE[self.random.choice(["int", "str", "list", "dict"])])

    def value(self, parameter: Parameter, function: Function, depth: int = 0) -> str:
        keys = keys_read(function, parameter.name)
        if keys and self.random.random() < 0.8:
            pairs = [f"{it!r}: {self.by_name(it)}" for it in keys if self.random.random() < 0.9]
            return "{" + ", ".join(pairs) + "}"
        annotation = expression(parameter.annotation)
        if annotation:
            return self.typed(annotation, depth + 1, parameter.name)
        default = expression(parameter.default or "")
        kind = type(literal(default) if default else NOT_LITERAL).__name__
        return (
            self.random.choice(BY_TYPE[kind]) if kind in BY_TYPE else self.by_name(parameter.name)
        )

    def by_name(self, name: str) -> str:
        kinds = [kind for kind, pattern in BY_NAME.items() if re.search(pattern, name.lower())]
        if kinds and self.random.random() < 0.85:
            return self.random.choice(BY_TYPE[self.random.choice(kinds)])
        return self.any_value()

    def typed(self, node: ast.expr, depth: int, name: str = "") -> str:
        if isinstance(node, ast.Constant):
            quoted = expression(node.value) if isinstance(node.value, str) else None
            return self.typed(quoted, depth, name) if quoted else "None"
        if isinstance(node, ast.BinOp):
            return self.typed(self.random.choice([node.left, node.right]), depth, name)
        inner: list[ast.expr] = []
        if isinstance(node, ast.Subscript):
            # Python 3.8 wraps it in an Index.
            index = node.slice if isinstance(node.slice, ast.expr) else node.slice.value
            node, inner = node.value, getattr(index, "elts", [index])
        title = last_name(node)
        kind = title.lower()
        if inner and kind == "literal":
            choice = literal(self.random.choice(inner))
            return "None" if choice is NOT_LITERAL else repr(choice)
        if inner and kind in ("optional", "union", "annotated"):
            if kind == "optional" and self.random.random() < 0.25:
                return "None"
            return self.typed(
                self.random.choice(inner) if kind == "union" else inner[0], depth, name
            )
        if kind in SEQUENCES | MAPPINGS:
            return self.collection(kind, inner, depth)
        if kind in BY_TYPE:
            return self.random.choice(BY_TYPE[kind])
        if depth < 4 and title and self.index.find_class(title):
            return self.instance(title, depth)
        return self.by_name(name)

    def collection(self, kind: str, inner: list[ast.expr], depth: int) -> str:
        turns = range(self.random.choice([0, 1, 2, 2, 3]))
        if kind in MAPPINGS:
            if len(inner) != 2:
                return self.random.choice(BY_TYPE["dict"])
            pairs = [": ".join(self.typed(it, depth + 1) for it in inner) for _ in turns]
            return "{" + ", ".join(pairs) + "}"
        is_record = kind == "tuple" and inner and literal(inner[-1]) is not Ellipsis
        parts = inner if is_record else inner[:1] * len(turns)
        items = f"[{', '.join(self.typed(it, depth + 1) for it in parts)}]"
        items = items if inner else self.random.choice(ITEMS)
        maker = {"iterator": "iter", "set": "set", "tuple": "tuple", "frozenset": "frozenset"}
        return f"{maker[kind]}({items})" if kind in maker else items


def expression(source: str) -> ast.expr | None:
    text = parsed(f"({source})") if source else None
    return getattr(text.tree.body[0], "value", None) if text else None


def keys_read(function: Function, name: str) -> list[str]:
    """The keys that the function looks up in a parameter, or in the items that it loops over."""
    pattern = rf"\b{name}(?:\[|\.get\(|\.pop\()['\"](\w+)['\"]"
    return list(dict.fromkeys(re.findall(pattern, function.text.of(function.node))))
