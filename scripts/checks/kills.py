"""Kills runs, searches and the server with SIGKILL at random moments, and checks that nothing is lost.

After each kill, the checkpoint must open and be no older than before. A job that is resumed until it ends
must give the same files as one that was left alone. The server must keep every entry that it acknowledged.
"""

import http.client
import json
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from common.programs import Failure, chosen_dihedra, expect_equal, parser_for, print_table, run

OFTEN = "--checkpoint-every 0.01"


@dataclass
class Tally:
    kills: int = 0
    # The kills that came after the job had saved something new, so in the midst of its work.
    after_progress: int = 0
    finished: int = 0


@dataclass
class Job:
    """A command that resumes from its checkpoint when it is repeated. `@` in its words is its folder."""

    dihedra: Path
    folder: Path
    words: str
    checkpoint: str
    results: list[str]
    tally: Tally = field(default_factory=Tally)
    reached: int = 0
    expected: list[bytes] = field(default_factory=list)

    def command(self) -> list[str]:
        words = f"{self.words} --checkpoint @/{self.checkpoint} {OFTEN}".split()
        return [str(self.dihedra), *(word.replace("@", str(self.folder)) for word in words)]

    def take_results(self) -> list[bytes]:
        contents = [(self.folder / name).read_bytes() for name in self.results]
        for name in [*self.results, self.checkpoint]:
            (self.folder / name).unlink()
        self.reached = 0
        return contents

    def saved_progress(self) -> int:
        path = self.folder / self.checkpoint
        if not path.exists():
            return 0
        if path.suffix == ".json":
            return int(run(self.dihedra, "search", "--merge", path, "--json").json()["soups"])
        return int(run(self.dihedra, "run", path, "--gens", 0, "--json").json()["generation"])

    def wait_for_a_moment(self, process: subprocess.Popen[bytes], chance: random.Random) -> None:
        """Saving is a small part of a job's time, so most kills are aimed at it."""
        checkpoint = self.folder / self.checkpoint
        before, drafts = written_at(checkpoint), set(self.folder.glob("*.part"))
        moments: list[tuple[Callable[[], object], float]] = [
            (lambda: True, 0.4),
            (lambda: written_at(checkpoint) != before, 0.25),
            (lambda: set(self.folder.glob("*.part")) - drafts, 0.003),
        ]
        is_there, longest_delay = chance.choice(moments)
        while process.poll() is None and not is_there():
            time.sleep(0.0005)
        time.sleep(chance.uniform(0, longest_delay))

    def kill_once(self, chance: random.Random) -> None:
        if not self.expected:
            run(*self.command()).checked()
            self.expected = self.take_results()
        with subprocess.Popen(self.command(), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            self.wait_for_a_moment(process, chance)
            process.kill()
            errors = process.communicate()[1].decode()
        if process.returncode == 0:
            return self.check_results()
        if process.returncode != -9:
            raise Failure(f"exit status {process.returncode}: {errors}")
        reached = self.saved_progress()
        if reached < self.reached:
            raise Failure(f"the checkpoint went back from {self.reached} to {reached}")
        self.tally.kills += 1
        self.tally.after_progress += reached > self.reached
        self.reached = reached

    def check_results(self) -> None:
        expect_equal("a resumed job's files and an unbroken one's", self.take_results(), self.expected)
        self.tally.finished += 1

    def finish(self) -> None:
        run(*self.command()).checked()
        self.check_results()


def written_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


@dataclass
class Server:
    dihedra: Path
    folder: Path
    tally: Tally = field(default_factory=Tally)
    # The notes of the entries that it has acknowledged, by their ids.
    acknowledged: dict[int, str] = field(default_factory=dict)
    sent: int = 0

    def submit_until_dead(self, address: str, refusals: list[str]) -> None:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        while True:
            # Two blocks are a still life, and another one at each distance.
            self.sent += 1
            right, down = 4 + self.sent % 200, 3 + self.sent // 200
            pattern = f"2o$2o{down}${right}b2o${right}b2o!"
            body = json.dumps({"pattern": pattern, "rule": "B3/S23", "note": pattern}).encode()
            try:
                with opener.open(f"{address}/api/v1/entries", body, timeout=60) as answer:
                    entry = json.load(answer)["entry"]
            except urllib.error.HTTPError as refusal:
                return refusals.append(f"the server answered {refusal.code}")
            except (OSError, http.client.HTTPException, json.JSONDecodeError):
                return
            self.acknowledged[entry["id"]] = entry["note"]

    def kill_once(self, chance: random.Random) -> None:
        catalogue = self.folder / "catalogue.sqlite"
        command = [
            str(self.dihedra),
            "serve",
            "--port",
            "0",
            "--rate",
            "100000",
            "--catalogue",
            str(catalogue),
        ]
        before, refusals = len(self.acknowledged), list[str]()
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process:
            assert process.stdout
            found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in process.stdout)
            address = next((match[0] for match in found if match), None)
            if not address:
                raise Failure("the server did not start")
            client = threading.Thread(target=self.submit_until_dead, args=(address, refusals))
            client.start()
            time.sleep(chance.uniform(0, 0.2))
            process.kill()
            client.join()
        if refusals:
            raise Failure(refusals[0])
        # Dihedra opens it first, so that it is the one to roll back a half-written transaction.
        run(self.dihedra, "catalogue", "list", "--catalogue", catalogue).checked()
        with closing(sqlite3.connect(catalogue)) as database:
            stored = dict(database.execute("SELECT id, note FROM entries"))
            is_sound = database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        if not is_sound or not self.acknowledged.items() <= stored.items():
            raise Failure("the catalogue is damaged, or lacks an entry that was acknowledged")
        self.tally.kills += 1
        self.tally.after_progress += len(self.acknowledged) > before

    def finish(self) -> None:
        self.tally.finished = len(self.acknowledged)


def subjects(dihedra: Path, new_folder: Callable[[], Path]) -> dict[str, Job | Server]:
    def job(words: str, checkpoint: str, *results: str) -> Job:
        return Job(dihedra, new_folder(), words, checkpoint, list(results))

    soup = "run --size 4096 --soup 1 --gens 20000 --engine gpu --out @/end.rle"
    tree = "run --size 2048 --edges infinite --soup 2 --gens 1000000 --engine hashlife --out @/end.rle"
    series = "run --pattern acorn --gens 50000 --engine hashlife --series @/series.csv --every 2"
    search = "search --soups 3000 --seed 3 --batch 128 --out @/census.json"
    return {
        "a run on the GPU": job(soup, "saved.dihedra", "end.rle"),
        "a run on HashLife": job(tree, "saved.dihedra", "end.rle"),
        "a run with a series": job(series, "saved.dihedra", "series.csv"),
        "a search": job(search, "saved.json", "census.json"),
        "the server": Server(dihedra, new_folder()),
    }


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--kills", type=int, default=1000, help="over all subjects [default: 1000]")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    dihedra = chosen_dihedra(arguments)
    chance, rows = random.Random(arguments.seed), []
    with tempfile.TemporaryDirectory() as home:
        chosen = subjects(dihedra, lambda: Path(tempfile.mkdtemp(dir=home)))
        for name, subject in chosen.items():
            tally = subject.tally
            try:
                while tally.kills * len(chosen) < arguments.kills:
                    subject.kill_once(chance)
                subject.finish()
            except Failure as failure:
                print(f"{name}, after {tally.kills} kills: {failure}")
                return 1
            print(f"{name}: {tally}", file=sys.stderr)
            rows.append([name, str(tally.kills), str(tally.after_progress), str(tally.finished)])
    print_table("Nothing lost", ["subject", "kills", "after new progress", "jobs or entries checked"], rows)
    return 0
