#!/usr/bin/env python3
"""run, show, export, check and study as a user calls them, on a command rig."""

import csv
import glob
import io
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = os.environ["MOTHERLAB"]

# It answers by trial number, notes each trial that it is asked for, and misbehaves as told.
RIG = """
import json, sys, time
habit = sys.argv[1]
for line in sys.stdin:
    request = json.loads(line)
    reply = {"ok": True, "seconds": 60}
    if request["op"] == "trial":
        number, x = request["trial"], request["control"]["x"]
        with open("asked", "a") as asked:
            print(number, file=asked)
        time.sleep(0.002 * (habit == "slow"))
        reply = {"ok": True, "seconds": 10, "fitness": (x - 3) ** 2 + number / 1e6}
        if habit == "dies" and number % 4 == 0:
            sys.exit(9)
        if habit == "nan" and x == 2:
            reply["fitness"] = float("nan")
        if habit == "falls" and x == 2:
            reply = {"ok": False, "blame": "design", "reason": "=cmd|' /C calc'!A0", "seconds": 10}
        if habit == "repeats":
            print(json.dumps(reply), flush=True)
            time.sleep(0.003)
        if habit == "jams":
            reply = {"ok": False, "blame": "rig", "reason": "jammed", "seconds": 1}
    elif habit == "unbuildable":
        reply = {"ok": False, "blame": "design", "reason": "came apart", "seconds": 60}
    print(json.dumps(reply), flush=True)
"""

CAMPAIGN = """
name: "=<b>\\"x\\"\\e[2J"
rig: {{kind: command, run: ["{python}", -S, rig.py, {habit}]}}
budget: 2h
costs: {{build: 1min, trial: 10s}}
space:
  morphology: {{hours: ["@a", "b,c"]}}
  control: {{x: {{from: 0, to: 9, step: 1}}}}
search: {{strategy: random, trials: {trials}}}
"""


class Commands(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir="/dev/shm"))
        self.addCleanup(shutil.rmtree, self.folder)
        (self.folder / "rig.py").write_text(RIG)
        self.file, self.out = self.folder / "campaign.yaml", self.folder / "out"
        self.run_words = [PROGRAM, "run", self.file, "--out", self.out, "--no-report"]

    def plan(self, habit, trials=2):
        self.file.write_text(CAMPAIGN.format(python=sys.executable, habit=habit, trials=trials))

    def call(self, *words, status=0):
        done = subprocess.run(words, capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def show(self):
        return json.loads(self.call(PROGRAM, "show", self.out, "--json").stdout)

    def export(self, folder=None):
        return list(csv.DictReader(io.StringIO(self.call(PROGRAM, "export", folder or self.out).stdout)))

    def asked(self):
        path = self.folder / "asked"
        return [int(word) for word in path.read_text().split()] if path.exists() else []

    def start_until(self, trials):
        process = subprocess.Popen(self.run_words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        while len(self.asked()) < trials and process.poll() is None:
            time.sleep(0.001)
        return process

    def test_users_text_stays_text(self):
        self.plan("falls")
        self.assertNotIn("\x1b", self.call(*self.run_words).stdout)
        shown, rows = self.show(), self.export()
        self.assertEqual((shown["name"], shown["state"]), ('=<b>"x"\x1b[2J', "finished"))
        self.assertEqual((shown["trials"], shown["builds"], shown["best"]["control"]), (36, 20, {"x": 3}))
        self.assertAlmostEqual(float(rows[-1]["hours"]), shown["hours"])
        self.assertEqual({row["parameter_hours"] for row in rows}, {"'@a", "b,c"})
        fallen = [(row["outcome"], row["fitness"], row["failure_reason"][:2]) for row in rows if row["x"] == "2"]
        self.assertEqual(fallen, [("design_failure", "", "'=")] * 4)

    def test_kill_9_loses_no_scored_trial_and_doubles_none(self):
        self.plan("slow", trials=10)
        chance, kept = random.Random(1), []
        for kill in range(15):
            # The first kills fall while the record is being made.
            process = self.start_until(len(self.asked()) + chance.randint(1, 8) if kill > 2 else 0)
            time.sleep(chance.uniform(0, 0.006 if kill > 2 else 0.05))
            process.kill()
            process.wait()
            if kill > 2:
                rows = self.export()
                self.assertEqual(rows[: len(kept)], kept)
                kept = rows
        self.assertIn(self.show()["state"], ("stopped", "finished"))
        self.call(*self.run_words)
        rows = self.export()
        self.assertEqual(rows[: len(kept)], kept)
        self.assertEqual([int(row["trial"]) for row in rows], list(range(1, len(rows) + 1)))
        self.assertEqual(len(set(self.asked())), len(self.asked()))
        self.assertLessEqual(set(self.asked()), set(range(1, len(rows) + 1)))
        scored = [row for row in rows if row["outcome"] != "interrupted"]
        self.assertEqual(len(scored), 200)
        for row in scored:
            self.assertEqual(float(row["fitness"]), (int(row["x"]) - 3) ** 2 + int(row["trial"]) / 1e6)

    def test_ctrl_c_stops_cleanly_and_the_record_can_be_read_meanwhile(self):
        self.plan("slow", trials=20)
        process = self.start_until(5)
        process.send_signal(signal.SIGSTOP)
        self.assertEqual(self.show()["state"], "running")
        self.assertEqual({row["outcome"] for row in self.export()}, {"ok"})
        self.assertIn("in use", self.call(*self.run_words, status=2).stderr)
        process.send_signal(signal.SIGINT)
        process.send_signal(signal.SIGCONT)
        self.assertEqual(process.wait(), 1)
        self.assertEqual(self.show()["state"], "stopped")
        self.call(*self.run_words)
        self.call(PROGRAM, "run", self.file, "--out", self.folder / "unbroken", "--no-report")
        self.assertEqual(self.export(), self.export(self.folder / "unbroken"))

    def test_a_program_that_dies_is_started_again(self):
        self.plan("dies", trials=1)
        self.assertIn("exited with status 9", self.call(*self.run_words).stderr)
        outcomes = [row["outcome"] for row in self.export()]
        self.assertEqual((outcomes.count("ok"), outcomes.count("rig_fault")), (20, 6))

    def test_a_design_that_always_gives_nan_is_passed_over(self):
        self.plan("nan")
        self.call(*self.run_words)
        self.assertEqual({row["outcome"] for row in self.export() if row["x"] == "2"}, {"rig_fault"})
        self.assertEqual(self.show()["trials"], 36)

    def test_a_rig_that_always_fails_needs_a_person(self):
        self.plan("jams")
        self.assertIn("jammed", self.call(*self.run_words, status=3).stderr)
        shown = self.show()
        self.assertEqual((shown["state"], shown["best"], shown["attempts"]), ("waiting", None, 24))

    def test_no_buildable_body_is_not_told_as_a_spent_budget(self):
        self.plan("unbuildable")
        done = self.call(*self.run_words, "--set", "search.strategy=adaptive", status=1)
        self.assertIn("none can be built", done.stderr)

    def test_a_program_that_answers_twice_is_caught_at_its_first_trial(self):
        self.plan("repeats")
        # A loaded machine may hold back the second line for longer than it is awaited.
        words = [PROGRAM, "check", self.file, "--trial"]
        runs = (subprocess.run(words, capture_output=True, text=True) for _ in range(20))
        self.assertTrue(any("more than one line" in run.stderr for run in runs))

    def test_no_two_columns_have_one_name(self):
        self.plan("good", trials=1)
        self.call(*self.run_words, "--set", "space.control.parameter_hours=7")
        row = self.export()[0]
        self.assertIn(row["parameter_hours"], ("'@a", "b,c"))
        self.assertEqual(row["parameter_parameter_hours"], "7")

    def test_the_goal_follows_a_fitness_set_from_outside(self):
        self.file.write_text("rig: {kind: physics}\nbudget: 16min\ngoal: minimize\n")
        words = [*self.run_words, "--set", "task.fitness=progress"]
        self.assertIn("always maximized", self.call(*words, "--set", "goal=minimize", status=2).stderr)
        self.call(*words)
        self.assertEqual(self.show()["goal"], "maximize")

    def test_check_moves_the_rig_only_when_told(self):
        self.plan("good")
        forecast = json.loads(self.call(PROGRAM, "check", self.file, "--json").stdout)["forecast"]
        self.assertEqual((forecast["stopped_by"], forecast["trials"], self.asked()), ("designs", 40, []))
        self.assertIn("fitness of 4", self.call(PROGRAM, "check", self.file, "--trial").stdout)
        self.assertEqual(self.asked(), [1])
        refusal = self.call(PROGRAM, "check", self.file, "--set", "rig.run=[no-such-program]", status=2)
        self.assertIn("no executable program", refusal.stderr)

    def test_a_newcomers_mistakes_name_their_remedy(self):
        self.plan("good")
        out = ["--out", self.out]
        for words, remedy in [
            (["run", "config/walker.yaml", *out], "give it to 'motherlab evolve'"),
            (["run", "config/lab.twin.yaml", *out], "rig.file"),
            (["submit", "config/study-alpha.yaml", "--state", self.out], "give it to 'motherlab study'"),
            (["study", self.file, *out], "give it to 'motherlab run'"),
            (["setup", "stock", self.file], "needs a lab file"),
            (["run", self.file], "--out is missing"),
            (["run", self.file, *out, "--set", "budget", "3h"], "'3h' is one word too many"),
            (["check", self.file, "--set", "rig.run=[rig.py]"], "chmod +x"),
            (["check", self.file, "--set", "rig={kind: lab, file: lab.twin.yaml}", "--set", "space={}"], "Copy"),
        ]:
            self.assertIn(remedy, self.call(PROGRAM, *words, status=2).stderr)
        self.assertIn("--no-report", self.call(PROGRAM, "help", "run").stdout)

    def test_shipped_campaigns_and_studies_are_valid(self):
        for path in sorted(set(glob.glob("config/*.yaml")) - set(glob.glob("config/lab.*"))):
            with self.subTest(path):
                self.call(PROGRAM, "check", path)

    def test_a_run_of_nothing_but_failures_counts_in_its_study(self):
        self.plan("falls")
        study = self.folder / "study.yaml"
        study.write_text("campaign: campaign.yaml\nseeds: 2\n"
                         "set: {space.control.x: 2, task.failure_fitness: 99}\n")
        self.call(PROGRAM, "study", study, "--out", self.out)
        self.assertEqual([variant["mean"] for variant in self.show()["variants"]], [99])

    def test_a_study_gives_the_same_over_mpi_ranks(self):
        if not shutil.which("mpirun"):
            self.skipTest("needs mpirun")
        self.plan("good", trials=1)
        study = self.folder / "study.yaml"
        study.write_text("campaign: campaign.yaml\nseeds: 2\nvary: {budget: [5min, 10min]}\n")
        self.call(PROGRAM, "study", study, "--out", self.out, "--jobs", "1")
        launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "3"]
        launcher += ["--mca", "btl", "self,vader", "-x", "ASAN_OPTIONS=detect_leaks=0"]
        done = self.call(*launcher, PROGRAM, "study", study, "--out", self.folder / "ranks")
        self.assertEqual(done.stdout.count("4 of 4 runs"), 1)
        self.assertEqual(self.export(), self.export(self.folder / "ranks"))
        self.assertEqual([row["trials"] for row in self.export()], ["4", "4", "8", "8"])


if __name__ == "__main__":
    unittest.main()
