"""The parts that work on source alone. Nothing here runs a project's code."""

import ast
import datetime
import decimal
import textwrap
from random import Random

from localdost_probe.amplify import Amplifier
from localdost_probe.amplify import tests_in as functions_of
from localdost_probe.checkout import Checkout
from localdost_probe.scopes import Scopes
from localdost_probe.spelling import Speller
from localdost_probe.text import Text
from localdost_probe.values import Values


def amplified(folder, source, conftest=""):
    (folder / "test_it.py").write_text(textwrap.dedent(source))
    (folder / "conftest.py").write_text(textwrap.dedent(conftest))
    scope = Scopes(Checkout(str(folder), [])).get("test_it.py")
    return [it for test in functions_of(scope) for it in Amplifier(scope, *test).examples()]


def test_a_fixture_is_written_out_and_an_unknown_one_is_left_out(tmp_path):
    conftest = """
        import pytest
        from bank import Account

        @pytest.fixture
        def account():
            yield Account("é")
    """
    source = """
        import pytest

        def test_overdraft(account, caplog):
            with pytest.raises(ValueError):
                account.take(5)
            assert "refused" in caplog.text
    """
    first = amplified(tmp_path, source, conftest)[0]
    assert first == 'from bank import Account\naccount = Account("é")\nshow(account.take(5))\n'


def test_each_row_of_a_table_is_an_example(tmp_path):
    source = """
        from maths import half

        def test_half():
            for given, expected in [(2, 1), (8, 4)]:
                assert half(given) == expected
    """
    found = amplified(tmp_path, source)
    for given in (2, 8):
        assert f"from maths import half\ngiven = {given}\nshow(half(given))\n" in found


def nested(random, depth=0):
    plain = [None, True, -3, 10**30, 2.5, "a'\n\U0001f600", b"\0"]
    if depth == 3 or random.random() < 0.4:
        return random.choice(plain)
    items = [nested(random, depth + 1) for _ in range(random.randrange(4))]
    return random.choice([items, tuple(items), dict(enumerate(items))])


def test_a_spelled_value_reads_back_equal():
    random = Random(1)
    moment = datetime.datetime(2020, 1, 2, tzinfo=datetime.timezone.utc)
    for value in [moment, decimal.Decimal("1.50"), {1, 2}, *(nested(random) for _ in range(300))]:
        speller, names = Speller({}, set()), {}
        source = speller.spell(value)
        exec("\n".join(speller.imports), names)
        assert eval(source, names) == value


def test_each_variation_of_a_value_is_an_expression():
    random = Random(1)
    values = Values(random, [40, 0.5, r"\d+'", "__len__"], [])
    for _ in range(2000):
        text = Text(f"f({nested(random)!r})")
        node = text.tree.body[0].value.args[0]
        new, _ = values.vary(text, node)
        assert len(ast.parse(text.replaced(node, new)).body[0].value.args) == 1
