"""Runs the Python probe engine, in a sandbox, on small made-up projects."""

import difflib
import json
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ENGINE = Path(__file__).parents[2] / "src-tauri/crates/runner/drivers/probe/python"
sys.path.insert(0, str(ENGINE))
# The drivers' folder is built into the program as it is.
sys.dont_write_bytecode = True


def hunks(old, new, first_id):
    changes = difflib.SequenceMatcher(None, old.splitlines(), new.splitlines()).get_opcodes()
    return [
        {
            "id": number,
            "oldLines": list(range(a + 1, b + 1)),
            "newLines": list(range(c + 1, d + 1)),
            "line": c + 1,
        }
        for number, (_, a, b, c, d) in enumerate(
            [it for it in changes if it[0] != "equal"], first_id
        )
    ]


class Project:
    def __init__(self, folder):
        self.folder = folder

    def sandboxed(self, command, side):
        walls = (
            "--unshare-all --cap-drop ALL --die-with-parent --ro-bind / / --dev /dev --proc /proc"
        )
        folder = str(self.folder)
        places = ["--bind", folder, folder, "--setenv", "TMPDIR", folder]
        places += ["--chdir", str(self.folder / side)]
        run = ["prlimit", "--as=4000000000", "bwrap", *walls.split(), *places, *command]
        done = subprocess.run(run, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def probe(self, files, edits, seed=1, suggestions=(), renamed=None, seconds=500):
        """`edits` maps a path to the text of a new file, to pairs of old and new text, or to None
        for a deleted file. `renamed` maps the head's path of a file to the base's."""
        renamed = renamed or {}
        base = {path: textwrap.dedent(text).lstrip() for path, text in files.items()}
        head, changed = dict(base), []
        for path, old_path in renamed.items():
            head[path] = head.pop(old_path)
        for path, edit in edits.items():
            if edit is None:
                found = hunks(head.pop(path), "", 100 * len(changed))
                changed.append({"path": path, "oldPath": path, "deleted": True, "hunks": found})
                continue
            if isinstance(edit, str):
                head[path] = textwrap.dedent(edit).lstrip()
            for old, new in [] if isinstance(edit, str) else edit:
                assert old in head[path]
                head[path] = head[path].replace(old, new)
            if "test" not in path:
                old_path = path if path in base else renamed.get(path)
                found = hunks(base.get(old_path, ""), head[path], 100 * len(changed))
                changed.append(
                    {"path": path, "oldPath": old_path, "deleted": False, "hunks": found}
                )
        self.written = {}
        for side, texts in (("base", base), ("head", head)):
            for path, text in texts.items():
                file = self.folder / side / path
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text)
                self.written[file] = text
        (self.folder / "work").mkdir(exist_ok=True)
        job = {f"{it}Dir": str(self.folder / it) for it in ("base", "head", "work")}
        # The search ends when it is dry, long before the clock has a say.
        job.update(out=str(self.folder / "out.json"), seed=seed, seconds=seconds, workers=2)
        job.update(patience=100_000)
        job.update(moves=[{"oldPath": old, "path": new} for new, old in renamed.items()])
        job.update(files=changed, tests=[], changedTests=[], suggestions=list(suggestions))
        (self.folder / "job.json").write_text(json.dumps(job))
        command = [sys.executable, str(ENGINE / "main.py"), str(self.folder / "job.json")]
        self.sandboxed(command, "head")
        answer = json.loads((self.folder / "out.json").read_text())
        assert answer["finished"]
        return answer

    def reproduce(self, difference):
        """What the reproducer prints in the base and in the head."""
        reproducer, printed = difference["reproducer"], []
        for side in ("base", "head"):
            (self.folder / side / reproducer["fileName"]).write_text(reproducer["source"])
            printed.append(self.sandboxed([sys.executable, *reproducer["command"][1:]], side))
        return tuple(printed)

    def on_disk(self):
        files = [it for side in ("base", "head") for it in (self.folder / side).rglob("*")]
        return {it: it.read_text(errors="replace") for it in files if it.is_file()}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
