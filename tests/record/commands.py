#!/usr/bin/env python3
"""Every kind of record as version 1 stored it: whole, damaged, and left by a killed process."""

import csv
import io
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import unittest
from contextlib import closing
from pathlib import Path

PROGRAM = os.environ["MOTHERLAB"]
STORED = Path(__file__).resolve().parent / "version-1"
LAB = Path("config/lab.twin.yaml").resolve()
NOBODY = 65534

FILES = {"campaign": "campaign.sqlite", "study": "study.sqlite", "evolution": "evolution.sqlite",
         "stock": "lab.db", "queue": "queue.db"}
READERS = [["show", "."], ["export", "."], ["report", "."]]
WRITERS = {
    "campaign": ["run", STORED / "campaign.yaml", "--out", ".", "--no-report",
                 "--set", "budget=500s", "--set", "search.learn_from=[first]"],
    "study": ["study", STORED / "study.yaml", "--out", "."],
    "evolution": ["evolve", STORED / "experiment.yaml", "--out", ".", "--set", "generations=3"],
    "stock": ["setup", "stock", LAB, "--out", "."],
    "queue": ["daemon", "--state", ".", "--http", "off"],
}

# Statements that leave the file itself sound.
BAD_ROWS = {
    "campaign": ["UPDATE campaign SET config = '{'", "UPDATE campaign SET budget_s = NULL",
                 "UPDATE parameter SET levels = '[]'", "UPDATE status SET used_s = 'soon'",
                 "UPDATE status SET best_levels = '[9, 0, 0, 0, 0]'", "DELETE FROM campaign",
                 "UPDATE status SET state = 'asleep'", "DELETE FROM status", "DROP TABLE session"],
    "study": ["UPDATE study SET config = '['", "UPDATE run SET variant = 7 WHERE variant = 1",
              "UPDATE run SET curve = '[[1]]'", "UPDATE run SET trials = -1", "DELETE FROM study",
              "ALTER TABLE run DROP curve"],
    "evolution": ["UPDATE experiment SET config = 'x'", "UPDATE champion SET body = '[{'",
                  "UPDATE run SET fitness = 'odd' WHERE id = 1", "DELETE FROM experiment",
                  "DELETE FROM generation WHERE number = 1"],
    "stock": ["UPDATE act SET item = 9", "UPDATE act SET tool_at_source = '[1, 2]'",
              "UPDATE act SET target = 77", "UPDATE lab SET chore = 9", "DELETE FROM lab",
              "UPDATE child SET rear = 99", "UPDATE cube SET slot = 500 WHERE id = 1"],
    "queue": ["UPDATE campaign SET state = 'lost'", "UPDATE campaign SET submission = '{'",
              "DELETE FROM queue"],
}
# The same, in rows that `show` has no need to read.
BAD_DETAILS = ["UPDATE trial SET iteration = 99", "UPDATE trial SET fitness = 9e999",
               "UPDATE iteration SET levels = 'x'", "UPDATE slice SET mean = '[1]'",
               "DELETE FROM trial WHERE number > 2"]
BAD_CHECKPOINTS = ["UPDATE member SET genome = '?'", "DELETE FROM member WHERE run = 2"]

# It dies with its last commit in the log alone.
KILLED_WRITER = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.executescript("PRAGMA journal_mode = WAL;" + sys.argv[2])
os._exit(0)
"""


def execute(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA synchronous = OFF;" + script)


def rows(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


def overwrite_page(data, page):
    return data[:page * 4096] + random.Random(page).randbytes(4096) + data[(page + 1) * 4096:]


class Records(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/dev/shm")))
        self.folder = self.root / "a b?%"

    def restore(self, kind):
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        # A simulated lab's stock lies beside its campaign.
        for part in [kind, "campaign"] if kind == "stock" else [kind]:
            execute(self.folder / FILES[part], (STORED / f"{part}.sql").read_text())
        return self.folder / FILES[kind]

    def call(self, *arguments, program=PROGRAM, **options):
        return subprocess.run([program, *arguments], cwd=self.folder, capture_output=True,
                              text=True, timeout=120, **options)

    def output(self, *arguments, **options):
        done = self.call(*arguments, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def exported(self, *options):
        return list(csv.DictReader(io.StringIO(self.output("export", ".", *options))))

    def assert_column(self, table, column, path, query):
        self.assertEqual([(float(row[column]),) for row in table], rows(path, query))
        self.assertTrue(table)

    def test_a_campaign_opens_whole_and_goes_on(self):
        path = self.restore("campaign")
        shown = json.loads(self.output("show", ".", "--json"))
        self.assertEqual((shown["state"], shown["builds"], shown["trials"]), ("finished", 4, 8))
        self.assertEqual(shown["best"]["morphology"], {"orientation": "back", "offset": 10})
        self.assertAlmostEqual(shown["best"]["mean"], 122.2962311)
        before = self.exported()
        for column in ["fitness", "start_x_mm", "end_heading_deg", "target_y_mm"]:
            self.assert_column(before, column, path, f"SELECT {column} FROM trial")
        self.output("report", ".")
        self.output(*WRITERS["campaign"])
        after = self.exported()
        self.assertEqual((after[:8], len(after)), (before, 10))

    def test_a_study_opens_whole_and_goes_on(self):
        path = self.restore("study")
        before = self.exported()
        self.assert_column(before, "validated", path,
                           "SELECT validated FROM run ORDER BY variant, seed")
        self.output("report", ".")
        self.output(*WRITERS["study"], "--set", "seeds=3")
        after = self.exported()
        self.assertEqual(([row for row in after if row["seed"] != "3"], len(after)), (before, 6))

    def test_an_experiment_opens_whole_and_goes_on(self):
        path = self.restore("evolution")
        self.assert_column(self.exported(), "work", path,
                           "SELECT work FROM champion ORDER BY run, rank")
        before = self.exported("--generations")
        self.assertIn("<mujoco", self.output("export", ".", "--mjcf", "best"))
        self.output("report", ".")
        done = self.call(*WRITERS["evolution"])
        if "was evolved in MuJoCo" not in done.stderr:
            after = self.exported("--generations")
            self.assertEqual((after[:2] + after[3:5], len(after)), (before, 6))

    def test_champions_whose_measures_are_all_undefined_are_reported(self):
        execute(self.restore("evolution"), "UPDATE champion SET metabolic_efficiency = NULL")
        self.output("report", ".")

    def test_a_folder_holds_one_kind_of_record(self):
        kinds = ["campaign", "study", "evolution"]
        for held in kinds:
            path = self.restore(held)
            for kind in set(kinds) - {held}:
                done = self.call(*WRITERS[kind])
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertRegex(done.stderr, f"holds an? {held}")
            self.assertEqual(os.listdir(self.folder), [path.name])

    def test_a_queue_opens_whole_and_goes_on(self):
        self.restore("queue")
        daemon = subprocess.Popen([PROGRAM, *WRITERS["queue"], "--quiet"], cwd=self.folder)
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.terminate)

        def await_states(states):
            for _ in range(600):
                done = self.call("status", "--state", ".", "--json")
                status = json.loads(done.stdout or '{"queue": []}')
                if [entry["state"] for entry in status["queue"]] == states:
                    return status
                time.sleep(0.1)
            self.fail(status)

        self.assertTrue(await_states(["finished", "queued", "stopped"])["paused"])
        # The folder that it was submitted from need not exist any more.
        self.output("resume", "--state", ".")
        await_states(["finished", "finished", "stopped"])
        self.assertEqual(json.loads(self.output("show", "2-small", "--json"))["seed"], 2)

    def assert_refused(self, path, commands, cause):
        def contents():
            return {file.name: file.read_bytes() for file in self.folder.glob(path.name + "*")
                    if not file.name.endswith(("-shm", ".lock"))}

        before = contents()
        for command in commands:
            done = self.call(*command)
            self.assertEqual((done.returncode, done.stdout), (2, ""), (command, done.stderr))
            self.assertIn(f"{path.name} {cause}", done.stderr, command)
            self.assertEqual(contents(), before, command)

    @staticmethod
    def commands(kind):
        return [WRITERS[kind]] + ([] if kind in ("stock", "queue") else READERS)

    def test_a_damaged_file_is_refused_and_left_alone(self):
        harms = {"empty": lambda data: b"", "header alone": lambda data: data[:100],
                 "half": lambda data: data[:len(data) // 2], "a byte short": lambda data: data[:-1],
                 "text": lambda data: b"not a database\n" * 300,
                 "second page": lambda data: overwrite_page(data, 1),
                 "last page": lambda data: overwrite_page(data, len(data) // 4096 - 1)}
        for kind in FILES:
            for name, harm in harms.items():
                with self.subTest(kind=kind, harm=name):
                    path = self.restore(kind)
                    path.write_bytes(harm(path.read_bytes()))
                    self.assert_refused(path, self.commands(kind), "is damaged")

    def test_a_newer_version_is_refused_and_left_alone(self):
        for kind in FILES:
            with self.subTest(kind):
                path = self.restore(kind)
                execute(path, "PRAGMA user_version = 99")
                self.assert_refused(path, self.commands(kind), "is a version 99")

    def test_bad_values_are_refused_and_left_alone(self):
        cases = [(kind, change, self.commands(kind)) for kind in FILES for change in BAD_ROWS[kind]]
        cases += [("campaign", change, READERS[1:] + [WRITERS["campaign"]])
                  for change in BAD_DETAILS]
        cases += [("evolution", change, [WRITERS["evolution"]]) for change in BAD_CHECKPOINTS]
        for kind, change, commands in cases:
            with self.subTest(kind=kind, change=change):
                path = self.restore(kind)
                execute(path, change)
                self.assert_refused(path, commands, "is damaged")

    def kill_writer(self, path, change):
        subprocess.run([sys.executable, "-c", KILLED_WRITER, path, change], check=True)

    def test_the_log_of_a_damaged_record_is_left_alone(self):
        for kind in FILES:
            with self.subTest(kind):
                path = self.restore(kind)
                self.kill_writer(path, BAD_ROWS[kind][0])
                self.assert_refused(path, self.commands(kind), "is damaged")
                path.write_bytes(b"")
                self.assert_refused(path, self.commands(kind), "is damaged")

    def test_the_log_of_a_deleted_record_is_no_part_of_a_new_one(self):
        path = self.restore("campaign")
        self.kill_writer(path, "UPDATE trial SET fitness = 0; UPDATE campaign SET seed = 9")
        path.unlink()
        self.output("run", STORED / "campaign.yaml", "--out", ".", "--no-report")
        self.assertEqual(len(self.exported()), 6)

    def test_a_killed_record_reads_whole_from_a_read_only_folder(self):
        # Root may write anywhere, and another user may not reach the build folder.
        public = self.enterContext(tempfile.TemporaryDirectory())
        options = {"program": shutil.copy(PROGRAM, public)}
        os.chmod(public, 0o755)
        self.root.chmod(0o755)
        if os.geteuid() == 0:
            options.update(user=NOBODY, group=NOBODY, extra_groups=[])
        for left in ["-wal and -shm", "-wal", "nothing"]:
            with self.subTest(left):
                path = self.restore("campaign")
                self.kill_writer(path, "UPDATE campaign SET name = 'latest'")
                if left == "-wal":
                    Path(f"{path}-shm").unlink()
                if left == "nothing":
                    self.output("show", ".")
                    self.assertEqual(os.listdir(self.folder), [path.name])
                for file in self.folder.iterdir():
                    file.chmod(0o444)
                self.folder.chmod(0o555)
                try:
                    shown = json.loads(self.output("show", self.folder, "--json", **options))
                    self.assertEqual(shown["name"], "latest")
                    self.assertEqual(self.output("export", ".", **options).count("\n"), 9)
                finally:
                    self.folder.chmod(0o755)


if __name__ == "__main__":
    unittest.main()
