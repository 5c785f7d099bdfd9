"""Varies a whole example: its values, how it passes them, and what it does with its objects."""

from __future__ import annotations

import ast
from random import Random
from typing import Callable

from .change import Side
from .execution import SHOWN
from .guesses import SPECIAL, Guesser, expression
from .index import Function, Parameter
from .outcome import Outcome
from .sites import CONTAINERS, Sites, last_shown, sites_of
from .steps import PROVIDED
from .text import IMPORTS, bound, free, is_private, last_name
from .values import ZONES, Values, Variation

MOST_PER_SLOT = 200


class Mutator:
    def __init__(self, base: Side, head: Side, near: list[Function], random: Random) -> None:
        self.random, self.index = random, base.index
        self.guesser = Guesser(base.index, random)
        near_constants = head.near_constants + base.near_constants
        self.values = Values(random, head.constants + base.constants, near_constants)
        self.words = head.words | base.words
        # A new special method changes what old code does, so those count too.
        special = [it for it in head.functions if it.node.name in SPECIAL]
        self.special = [it for it in special if it.called_as in base.index.classes]
        self.changed = [*base.functions, *self.special]
        self.nearby_words = {it for f in [*head.functions, *self.changed] for it in f.mentions}
        self.methods = [
            it for it in near + self.special if it.owner and not is_private(it.node.name)
        ]
        self.seen: dict[str, list[str]] = {}
        self.keywords: dict[str, list[str]] = {}
        self.call_weights: dict[str, int] = {}
        self.moves: list[Callable[[Sites], Variation | None]] = [
            *[self.vary_value] * 10,
            *[self.splice] * 3,
            *[self.add_option] * 5,
            *[self.drop_argument] * 2,
            self.respell_call,
            self.share_or_swap,
            self.keep_argument,
            self.repeat,
            self.drop_step,
            self.set_zones,
            self.swap_method,
        ]

    def learn(self, source: str) -> None:
        """Remembers the values that real callers pass, to try them elsewhere."""
        sites = sites_of(source)
        if sites is None:
            return
        for node, slot in sites.values:
            known = self.seen.setdefault(slot, [])
            if slot and len(known) < MOST_PER_SLOT and not isinstance(node, ast.Name):
                value = sites.text.of(node)
                if len(value) < 400 and value not in known and free(node) <= PROVIDED | {"dt"}:
                    known.append(value)
        for call in sites.calls:
            known = self.keywords.setdefault(last_name(call), [])
            known += [it.arg for it in call.keywords if it.arg and it.arg not in known]

    def mutate(self, source: str, outcome: Outcome) -> Variation:
        oddness = 0
        if outcome.classes and self.random.random() < (0.2 if outcome.hunks else 0.9):
            source = self.use_object(source, outcome) or source
            if self.random.random() < 0.6:
                return self.guesser.with_imports(source), 0
        wanted = self.random.choice([1, 1, 1, 2, 2, 3])
        for _ in range(10):
            sites = sites_of(source)
            new = self.random.choice(self.moves)(sites) if sites and wanted else None
            if new:
                source, oddness, wanted = new[0], oddness + new[1], wanted - 1
            if not wanted:
                break
        return self.guesser.with_imports(source), oddness

    def vary_value(self, sites: Sites) -> Variation | None:
        if not sites.values:
            return None
        node, _ = self.random.choice(sites.values)
        if isinstance(node, (ast.Name, ast.Attribute, ast.Lambda)):
            node, _ = self.random.choice(sites.values)
        new, oddness = self.values.vary(sites.text, node)
        return sites.text.replaced(node, new), oddness

    def splice(self, sites: Sites) -> Variation | None:
        places = [it for it in sites.values if self.seen.get(it[1])]
        if not places:
            return None
        node, slot = self.random.choice(places)
        new = self.random.choice(self.seen[slot])
        old = getattr(node, "value", None)
        other = getattr(expression(new), "value", None) if isinstance(old, str) else None
        if isinstance(old, str) and isinstance(other, str) and self.random.random() < 0.7:
            gap = self.random.choice(["", " ", " ", "\n"])
            new = repr(gap.join(self.random.sample([old, other], 2)))
        return sites.text.replaced(node, new), 0

    def pick_call(self, sites: Sites) -> ast.Call | None:
        own = [it for it in sites.calls if last_name(it) not in PROVIDED]
        weights = [self.call_weight(last_name(it)) for it in own]
        return self.random.choices(own, weights)[0] if own else None

    def call_weight(self, name: str) -> int:
        """Calls of the project's code matter more than others, and those of changed code most."""
        if name not in self.call_weights:
            is_changed = any(it.called_as.lower() == name.lower() for it in self.changed)
            self.call_weights[name] = 12 if is_changed else 4 if self.index.signature(name) else 1
        return self.call_weights[name]

    def options(self, name: str) -> list[tuple[Parameter, Function | None]]:
        function = self.index.signature(name)
        owners = [function] if function else []
        if function and function.node.args.kwarg:
            heirs = [it for it in self.index.classes if it.lower() == name.lower()]
            heirs += [it.owner.name for it in self.changed if it.owner and not heirs]
            owners += [it for heir in heirs for it in self.index.constructors(heir)]
        found: list[tuple[Parameter, Function | None]]
        found = [(it, owner) for owner in owners for it in owner.parameters if it.by_name]
        named = {it.name for it, _ in found}
        seen = [it for it in self.keywords.get(name, []) if it not in named]
        return found + [(Parameter(it, "", None, False, True), None) for it in seen]

    def add_option(self, sites: Sites) -> Variation | None:
        call = self.pick_call(sites)
        options = self.options(last_name(call)) if call else []
        if not call or not options:
            return None
        plain, named = sites.text.arguments(call)
        names = [it.name for it, _ in options]
        weights = [1 + 3 * (it in self.nearby_words) + 8 * (it in self.words) for it in names]
        option, owner = self.random.choices(options, weights)[0]
        given = owner.parameters[: len(plain)] if owner else []
        if owner and owner.called_as == last_name(call) and option.by_position and option in given:
            return None
        roll, oddness = self.random.random(), 0
        if option.default in ("True", "False"):
            value = str(option.default == "False")
        elif roll < 0.55 and self.seen.get(option.name):
            value = self.random.choice(self.seen[option.name])
        elif roll > 0.85 and plain:
            value, oddness = self.random.choice(plain), 1
        elif owner:
            value, oddness = self.guesser.value(option, owner), int(not option.annotation)
        else:
            value, oddness = self.guesser.by_name(option.name), 1
        return sites.text.with_arguments(call, plain, {**named, option.name: value}), oddness

    def drop_argument(self, sites: Sites) -> Variation | None:
        call = self.pick_call(sites)
        if not call or not (call.args or call.keywords):
            return None
        plain, named = sites.text.arguments(call)
        if named and self.random.random() < 0.8:
            del named[self.random.choice(list(named))]
        elif plain:
            del plain[self.random.choice([-1, self.random.randrange(len(plain))])]
        return sites.text.with_arguments(call, plain, named), 0

    def respell_call(self, sites: Sites) -> Variation | None:
        """Passes by name what was passed by position, or the other way round."""
        call = self.pick_call(sites)
        function = self.index.signature(last_name(call)) if call else None
        if not call or not function:
            return None
        plain, named = sites.text.arguments(call)
        parameters = [it for it in function.parameters if it.by_position]
        if plain and len(plain) <= len(parameters) and (not named or self.values.flip()):
            cut = self.random.randrange(len(plain))
            named = {**{it.name: new for it, new in zip(parameters[cut:], plain[cut:])}, **named}
            plain = plain[:cut]
        for it in parameters[len(plain) :] if len(plain) == len(call.args) else ():
            if named:
                plain.append(named.pop(it.name, it.default or "None"))
        return sites.text.with_arguments(call, plain, named), 0

    def share_or_swap(self, sites: Sites) -> Variation | None:
        call = self.pick_call(sites)
        if not call or not call.args:
            return None
        plain, named = sites.text.arguments(call)
        one, other = (self.random.randrange(len(plain)) for _ in range(2))
        if one == other:
            plain.append(plain[one])
        elif self.values.flip():
            plain[one] = plain[other]
        else:
            plain[one], plain[other] = plain[other], plain[one]
        return sites.text.with_arguments(call, plain, named), 1

    def keep_argument(self, sites: Sites) -> Variation | None:
        """Puts an argument in a variable, where a change to it is seen."""
        last = sites.text.tree.body[-1]
        nodes = [it for it, slot in sites.values if slot and it.lineno >= last.lineno]
        nodes = [it for it in nodes if isinstance(it, CONTAINERS)]
        if not nodes or "argument" in sites.variables:
            return None
        node, start = self.random.choice(nodes), sites.text.span(last)[0]
        kept = ((start, start), f"argument = {sites.text.of(node)}\n")
        return sites.text.edited([kept, (sites.text.span(node), "argument")]), 0

    def repeat(self, sites: Sites) -> Variation | None:
        """A second call meets whatever the first one left behind."""
        body = sites.text.tree.body
        calls = [it for it in body if isinstance(it, ast.Expr)]
        if not calls or len(calls) > 4:
            return None
        again = sites.text.of(self.random.choice(calls))
        return sites.text.replaced(body[-1], f"{again}\n{sites.text.of(body[-1])}"), 0

    def drop_step(self, sites: Sites) -> Variation | None:
        steps = [it for it in sites.text.tree.body[:-1] if isinstance(it, ast.Expr)]
        return (sites.text.replaced(self.random.choice(steps), ""), 0) if steps else None

    def set_zones(self, sites: Sites) -> Variation | None:
        moments = [it for it in sites.calls if last_name(it) in ("datetime", "now")]
        zone = f".replace(tzinfo={self.random.choice(ZONES)})"
        ends = [sites.text.span(it)[1] for it in moments]
        return (sites.text.edited(((it, it), zone) for it in ends), 0) if ends else None

    def swap_method(self, sites: Sites) -> Variation | None:
        """Tries a changed method on an object that the example uses in some other way."""
        imports = [it for it in sites.text.tree.body if isinstance(it, IMPORTS)]
        modules = {name for it in imports for name in bound(it)}
        calls = [it for it in sites.calls if isinstance(it.func, ast.Attribute)]
        calls = [
            it for it in calls if getattr(getattr(it.func, "value", it), "id", "") not in modules
        ]
        methods = [it for it in self.changed if it.owner and it.node.name != "__init__"]
        methods = [it for it in methods if not is_private(it.node.name)]
        if not calls or not methods:
            return None
        call = self.random.choice(calls)
        receiver = sites.text.operand(getattr(call.func, "value", call))
        return sites.text.replaced(call, self.guesser.use(receiver, self.random.choice(methods))), 0

    def use_object(self, source: str, outcome: Outcome) -> str | None:
        name = self.random.choice(list(outcome.classes))
        classes = outcome.classes[name]
        methods = [it for it in self.methods if it.owner and it.owner.name in classes]
        methods = [it for it in methods if it.node.name in SPECIAL or "__" not in it.node.name]
        changed = [it for it in methods if it in self.changed]
        if name == SHOWN:
            sites = sites_of(source)
            shown = last_shown(sites.text) if sites else None
            if not sites or not shown:
                return None
            name = "subject"
            source = sites.text.replaced(
                sites.text.tree.body[-1], f"{name} = {sites.text.of(shown)}"
            )
        if not methods or self.random.random() < 0.1:
            use = self.random.choice(["copy.copy({0})", "copy.deepcopy({0}) == {0}", "str({0})"])
            return f"{source}show({use.format(name)})\n"
        method = self.random.choice(changed if changed and self.values.flip() else methods)
        return f"{source}show({self.guesser.use(name, method)})\n"
