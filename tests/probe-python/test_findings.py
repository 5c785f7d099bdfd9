"""Each sort of regression is found, and its reproducer shows it."""

import zlib

SHIPPING = {
    "src/shop/__init__.py": "from .fees import shipping\n",
    "src/shop/fees.py": """
        def shipping(total, express=False):
            if total >= 4750:
                return 0
            return 900 if express else 400
    """,
    "tests/test_fees.py": """
        import pytest
        from shop import shipping

        @pytest.mark.parametrize("total, fee", [(100, 400), (9000, 0)])
        def test_shipping(total, fee):
            assert shipping(total) == fee
    """,
}
BOUNDARY = {"src/shop/fees.py": [(">= 4750", "> 4750")]}


def test_a_boundary_that_the_tests_miss_is_found_and_the_seed_fixes_the_answer(project):
    answer = project.probe(SHIPPING, BOUNDARY)
    assert project.on_disk() == project.written
    assert project.probe(SHIPPING, BOUNDARY) == answer
    [found] = answer["differences"]
    assert (found["input"], found["kind"], found["line"]) == ("shipping(4750)", "value", 2)
    assert project.reproduce(found) == ("0", "400")
    assert answer["reachedLines"] == {"src/shop/fees.py": [2]}
    assert [it["function"] for it in answer["probed"]] == ["shipping"]


def test_a_regression_ranks_ahead_of_what_the_new_tests_ask_for(project):
    files = {
        "names.py": """
            def initials(name):
                return "".join(it[:1] for it in name.split(" "))


            def greet(name):
                return "Hi " + name
        """,
        "test_names.py": """
            from names import greet, initials

            def test_initials():
                assert initials("a b") == "ab"

            def test_greet():
                assert greet("a") == "Hi a"
        """,
    }
    edits = {"names.py": [("[:1]", "[0]"), ("Hi", "Hello")], "test_names.py": [("Hi", "Hello")]}
    first, *rest = project.probe(files, edits)["differences"]
    assert (first["title"], first["line"]) == ("initials now raises an error", 2)
    assert project.reproduce(first)[1].startswith("raises IndexError")
    assert all(it["score"] < first["score"] / 2 for it in rest)


def test_an_amplified_unittest_reaches_the_state_of_an_object(project):
    files = {
        "cart.py": """
            class Cart:
                def __init__(self):
                    self._items = {}

                def add(self, name, count):
                    self._items[name] = self._items.get(name, 0) + count

                def size(self):
                    return sum(self._items.values())
        """,
        "test_cart.py": """
            import unittest
            from cart import Cart

            class CartTest(unittest.TestCase):
                def setUp(self):
                    self.cart = Cart()

                def test_size(self):
                    self.cart.add("pen", 2)
                    self.cart.add("ink", 1)
                    self.assertEqual(self.cart.size(), 3)
        """,
    }
    edits = {"cart.py": [("self._items.get(name, 0) + count", "count")]}
    found = project.probe(files, edits)["differences"][0]
    before, after = project.reproduce(found)
    assert found["input"].count(".add(") == 2
    assert before != after


def test_a_changed_argument_is_found_from_a_doctest(project):
    source = '''
        def lowest(scores):
            """
            >>> lowest([3, 1, 2])
            1
            """
            ordered = sorted(scores)
            return ordered[0]
    '''
    edits = {"stats.py": [("ordered = sorted(scores)", "scores.sort(); ordered = scores")]}
    found = project.probe({"stats.py": source}, edits)["differences"]
    [changed] = [it for it in found if it["kind"] == "changed-argument"]
    before, after = map(eval, project.reproduce(changed))
    assert before != after == sorted(before)


def test_untested_coroutines_and_endless_generators_are_probed_from_signatures(project):
    source = """
        from dataclasses import dataclass

        @dataclass
        class Order:
            count: int

        async def price(order: Order) -> int:
            return _double(order.count)

        def _double(count):
            return count * 2

        def tickets(start: int):
            while True:
                yield start
                start += 1
    """
    edits = {"app/orders.py": [("count * 2", "count * count"), ("+= 1", "+= 2")]}
    differences = project.probe({"app/orders.py": source}, edits)["differences"]
    found = {it["function"]: it for it in reversed(differences)}
    assert found.keys() == {"price", "tickets"}
    assert len(set(map(float, project.reproduce(found["price"])))) == 2
    assert all(it.endswith(", ...]") for it in project.reproduce(found["tickets"]))


def test_calls_are_recorded_where_a_test_cannot_stand_alone(project):
    files = {
        "codes.py": """
            import zlib

            def discount(code):
                if zlib.crc32(code.encode()) == CHECKSUM:
                    return 10
                return 0
        """.replace("CHECKSUM", str(zlib.crc32(b"test_spring"))),
        "test_codes.py": """
            from codes import discount

            def test_spring(request):
                assert discount(request.node.name) > 0
        """,
    }
    [found] = project.probe(files, {"codes.py": [("return 10", "return 15")]})["differences"]
    assert found["input"] == "discount('test_spring')"


def test_a_suggested_input_is_tried(project):
    source = """
        def level(word):
            if word[::-1] == "emases nepo":
                return 1
            return 0
    """
    suggestion = {"path": "door.py", "function": "level", "arguments": ["open sesame"]}
    edits = {"door.py": [("return 1", "return 2")]}
    [found] = project.probe({"door.py": source}, edits, suggestions=[suggestion])["differences"]
    assert project.reproduce(found) == ("1", "2")


def test_the_public_surface_is_compared(project):
    source = """
        class Refused(ValueError):
            pass


        def legacy():
            pass
    """
    edits = {"errors.py": [("ValueError", "Exception"), ("legacy", "_legacy")]}
    found = {it["title"]: it for it in project.probe({"errors.py": source}, edits)["differences"]}
    assert found.keys() == {"Refused lost a base class", "legacy is gone"}
    assert project.reproduce(found["Refused lost a base class"]) == ("True", "False")


def test_a_new_endless_loop_is_a_hang(project):
    source = """
        def digits(number: int) -> int:
            count = 0
            while number > 0:
                number //= 10
                count += 1
            return count
    """
    found = project.probe({"sizes.py": source}, {"sizes.py": [("> 0", "!= 0")]})["differences"]
    [hang] = [it for it in found if it["kind"] == "hang"]
    assert project.reproduce(hang) == ("0", "does not finish within 2 seconds")


def test_the_hunk_that_causes_a_difference_is_the_one_cited(project):
    source = """
        def total(price: int, count: int) -> int:
            net = price * count
            net = max(net, 0)
            fee = 5
            net = min(net, 900)
            return net + fee
    """
    edits = [("price * count", "count * price"), ("= 5", "= 6"), ("net + fee", "fee + net")]
    found = project.probe({"bill.py": source}, {"bill.py": edits})["differences"]
    assert {it["line"] for it in found} == {4}


def test_a_reproducer_still_runs_after_its_package_moves_out_of_src(project):
    [found] = project.probe(SHIPPING, BOUNDARY)["differences"]
    (project.folder / "head/src/shop").rename(project.folder / "head/shop")
    assert project.reproduce(found) == ("0", "400")


def test_a_check_that_fails_for_a_reason_no_new_test_has_ranks_first(project):
    files = {
        "fees.py": """
            def fee(insured=False, abroad=False):
                total = 5
                total += 2
                if insured and not abroad:
                    total += 1
                return total
        """,
        "test_fees.py": """
            from fees import fee

            def test_plain():
                assert fee() == 7

            def test_insured():
                assert fee(insured=True) == 8
        """,
    }
    moved = [("    total += 2\n", ""), ("total += 1", "total += 3")]
    answer = project.probe(files, {"fees.py": moved, "test_fees.py": [("== 7", "== 5")]})
    assert "abroad=True" in answer["differences"][0]["input"]


def test_a_moment_made_from_the_clock_is_told_by_its_distance_from_now(project):
    source = """
        from datetime import datetime, timedelta

        def expiry():
            return datetime.now() + timedelta(hours=2)
    """
    answer = project.probe({"tokens.py": source}, {"tokens.py": [("hours", "minutes")]})
    before, after = project.reproduce(answer["differences"][0])
    assert before.startswith("<now +120 minutes")
    assert after.startswith("<now +2 minutes")
