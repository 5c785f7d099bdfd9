"""What is no difference is not shown, and what could not be probed says so."""


def reasons(answer):
    return {it["function"]: it["reason"] for it in answer["notProbed"]}


def test_a_clean_up_is_quiet_despite_clocks_chance_addresses_and_state(project):
    source = """
        import itertools, random, tempfile, time, uuid

        SERIAL = itertools.count()

        def stamp(name: str):
            return [name, time.time(), uuid.uuid4().hex]

        def pick(size: int):
            return random.randrange(1000) + size

        def handle(name: str):
            return f"{object()} {tempfile.mkdtemp()} {next(SERIAL)}" + name
    """
    edits = [("[name,", "[(name),"), ("randrange(1000)", "choices(range(1000))[0]")]
    answer = project.probe({"ids.py": source}, {"ids.py": [*edits, ("+ name", "+ (name)")]})
    assert answer["differences"] == []
    assert {it["function"] for it in answer["probed"]} == {"stamp", "pick", "handle"}


def test_each_function_that_was_not_probed_has_its_reason(project):
    source = """
        import absent_package

        def fetch(key: str):
            return absent_package.get(key, 1)

        def save(text: str):
            with open(__file__ + ".log", "w") as file:
                file.write(text)

        def twice(number: int):
            return number * 2
    """
    edits = [("key, 1", "key, 2"), ('"w"', '"a"'), ("* 2\n", "* 3\n\ndef added():\n    return 1\n")]
    answer = project.probe({"store.py": source}, {"store.py": edits})
    assert project.on_disk() == project.written
    said = reasons(answer)
    assert said.keys() == {"fetch", "save", "added"}
    assert "absent_package, which is not installed" in said["fetch"]
    assert "writes files" in said["save"]
    assert "is new" in said["added"]
    before, after = map(float, project.reproduce(answer["differences"][0]))
    assert before * 3 == after * 2


def test_code_that_cannot_be_imported_is_a_problem(project):
    source = """
        raise RuntimeError("no database")

        def size():
            return 1
    """
    answer = project.probe({"db.py": source}, {"db.py": [("return 1", "return 2")]})
    assert "RuntimeError: no database" in answer["problem"]
    assert answer["probed"] == []
    assert "does not load" in reasons(answer)[None]


def test_calls_that_end_or_stall_their_process_cost_only_themselves(project):
    source = """
        import itertools, os

        def work(size: int):
            if size == 0:
                os._exit(3)
            if size == 2:
                sum(itertools.count())
            return size + 1
    """
    found = project.probe({"jobs.py": source}, {"jobs.py": [("size + 1", "size - 1")]})
    before, after = map(float, project.reproduce(found["differences"][0]))
    assert before == after + 2


def test_the_place_of_a_checkout_is_no_difference(project):
    files = {
        "place.py": """
            def backwards():
                return __file__[::-1]

            def one():
                return 1
        """,
        "test_place.py": """
            from place import backwards

            def test_backwards():
                assert backwards()
        """,
    }
    answer = project.probe(files, {"place.py": [("return 1", "return 2")]})
    assert [it["input"] for it in answer["differences"]] == ["one()"]


def test_the_path_of_a_checkout_is_no_difference(project):
    files = {
        "paths.py": """
            def backwards(path):
                return path[::-1]
        """,
        "test_paths.py": """
            from paths import backwards

            def test_backwards():
                assert backwards(__file__)
        """,
    }
    answer = project.probe(files, {"paths.py": [("path[::-1]", "(path)[::-1]")]})
    assert answer["probed"]
    assert answer["differences"] == []
