"""Measures a change of 200 and of 2,000 files, 20 idle dots, and memory over 1,000 runs."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

TOKEN = "a-token-for-this-benchmark-and-nothing-else"
IDLE_SECONDS = 30
DOTS = 20


def module(number: int, rate: int) -> str:
    lines = [f"import {{ total0 as next }} from './m{number + 1}.js';"]
    for at in range(10):
        factor = rate if at == 5 else 1
        lines += [f"export function total{at}(price) {{", f"  return next(price) * {factor};", "}"]
    return "\n".join(lines) + "\n"


def make_repo(folder: Path, files: int) -> Path:
    """Its branch `topic` edits one line in each file."""
    git = ["git", "-C", str(folder), "-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    (folder / "src").mkdir(parents=True)
    subprocess.run([*git, "init", "-q"], check=True)
    for branch, rate in [("main", 1), ("topic", 2)]:
        for number in range(files):
            (folder / f"src/m{number}.js").write_text(module(number, rate))
        for step in (["checkout", "-qb", branch], ["add", "."], ["commit", "-qm", "Set the rate"]):
            subprocess.run([*git, *step], check=True)
    return folder


def environment(data_dir: Path) -> dict[str, str]:
    own = {"LOCALDOST_DATA_DIR": str(data_dir), "LOCALDOST_LLM": "none", "LOCALDOST_TOKEN": TOKEN}
    return {**os.environ, **own}


def cold_review(program: str, repo: Path, data_dir: Path) -> tuple[float, float]:
    """Its seconds, and the most megabytes that it held."""
    command = [program, "review", str(repo), "--tests", "none", "--format", "json"]
    start = time.perf_counter()
    child = subprocess.Popen(command, env=environment(data_dir), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"The review of {repo} failed.")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def large_changes(program: str, root: Path) -> None:
    figures = []
    for files in (200, 2000):
        repo = make_repo(root / f"repo{files}", files)
        runs = [cold_review(program, repo, root / f"data{files}-{it}") for it in range(5)]
        figures.append([statistics.median(column) for column in zip(*runs, strict=True)])
        print(f"{files} files: {figures[-1][0]:.2f} s, {figures[-1][1]:.0f} MB")
    seconds, memory = (large / small for small, large in zip(*figures, strict=True))
    print(f"That is {seconds:.1f} times the time and {memory:.1f} times the memory.")


class Server:
    def __init__(self, program: str, data_dir: Path) -> None:
        command = [program, "serve", "--port", "0"]
        self.process = subprocess.Popen(command, env=environment(data_dir), stdout=subprocess.PIPE)
        assert self.process.stdout
        self.url = self.process.stdout.readline().split()[-1].decode()

    def call(self, name: str, body: dict[str, Any]) -> Any:
        headers = {"Authorization": f"Bearer {TOKEN}"}
        url = f"{self.url}/api/commands/{name}"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(urllib.request.Request(url, json.dumps(body).encode(), headers)) as reply:
            return json.load(reply)

    def wait_until_idle(self) -> None:
        while self.call("listRuns", {"offset": 0, "limit": 1, "status": "active"})["total"]:
            time.sleep(0.05)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def many_dots(server: Server, root: Path) -> None:
    dots = []
    for number in range(DOTS):
        repos = [{"path": str(make_repo(root / f"watched{number}", 10))}]
        added = server.call("addDot", {"settings": {"repos": repos, "tests": {"scope": "none"}}})
        dots.append(added["dotId"])
    server.wait_until_idle()
    before = server.cpu_seconds()
    time.sleep(IDLE_SECONDS)
    print(f"{DOTS} idle dots: {(server.cpu_seconds() - before) / IDLE_SECONDS:.2%} of a core")
    for runs in range(DOTS, 2001, DOTS):
        for dot in dots:
            server.call("checkDot", {"dotId": dot, "branch": "topic"})
        server.wait_until_idle()
        if runs in (100, 500, 1000, 1500, 2000):
            print(f"After {runs} runs: {server.megabytes():.1f} MB", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as root:
        large_changes(sys.argv[1], Path(root))
        server = Server(sys.argv[1], Path(root) / "served")
        try:
            many_dots(server, Path(root))
        finally:
            server.process.terminate()
            server.process.wait()


if __name__ == "__main__":
    main()
