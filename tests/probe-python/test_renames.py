"""Files that only one side has, and what the engine says when it has no time."""

import pytest

FEE = """
    def fee(total: int) -> int:
        if total >= 5000:
            return 0
        return 400
"""
SHOP = {
    "shop/__init__.py": "",
    "shop/fee.py": FEE,
    "test_fee.py": """
        from shop.fee import fee

        def test_small():
            assert fee(10) == 400
    """,
}
TIDY = [("total >= 5000", "5000 <= total")]
BREAK = [(">=", ">")]
MODULE = {"shop/fees.py": "shop/fee.py"}
PACKAGE = {"store/__init__.py": "shop/__init__.py", "store/fee.py": "shop/fee.py"}


def probe_renamed(project, renamed, edit, files=SHOP):
    path = list(renamed)[-1]
    name = path[: -len(".py")].replace("/", ".")
    edits = {path: edit, "test_fee.py": [("shop.fee ", f"{name} ")]}
    return project.probe(files, edits, renamed=renamed)


@pytest.mark.parametrize("renamed", [MODULE, PACKAGE, {"fees.py": "shop/fee.py"}])
def test_a_module_that_is_renamed_with_its_imports_has_not_changed(project, renamed):
    answer = probe_renamed(project, renamed, TIDY)
    assert (answer["differences"], answer["notProbed"]) == ([], [])
    assert [entry["function"] for entry in answer["probed"]] == ["fee"]


@pytest.mark.parametrize("renamed", [MODULE, PACKAGE])
def test_a_fault_in_a_renamed_module_is_found(project, renamed):
    [found] = probe_renamed(project, renamed, BREAK)["differences"]
    assert project.reproduce(found) == ("0", "400")


def test_a_rename_that_git_does_not_see_has_not_changed_either(project):
    edits = {
        "shop/fee.py": None,
        "shop/fees.py": "def fee(total: int) -> int:\n    return 0 if total >= 5000 else 400\n",
        "test_fee.py": [("shop.fee ", "shop.fees ")],
    }
    assert project.probe(SHOP, edits)["differences"] == []


def test_a_rename_that_leaves_an_import_behind_still_shows(project):
    cart = "def due(total: int):\n    from shop.fee import fee\n    return total + fee(total)\n"
    answer = probe_renamed(project, MODULE, TIDY, {**SHOP, "shop/cart.py": cart})
    assert "ModuleNotFoundError" in project.reproduce(answer["differences"][0])[1]


def test_a_new_file_beside_an_edited_one_is_new(project):
    answer = project.probe(SHOP, {"shop/fee.py": TIDY, "shop/tax.py": "RATE = 5\n"})
    assert (answer["differences"], answer["ranOutOfTime"]) == ([], False)
    [left_out] = answer["notProbed"]
    assert (left_out["path"], left_out["reason"][:9]) == ("shop/tax.py", "It is new")


def test_with_no_time_to_start_it_says_that_the_time_ran_out(project):
    answer = project.probe(SHOP, {"shop/fee.py": BREAK}, seconds=0)
    assert (answer["ranOutOfTime"], answer["probed"]) == (True, [])
    assert "time ran out" in answer["notProbed"][0]["reason"]
