#!/usr/bin/env python3
"""Reports of campaigns and studies, as a user asks for them."""

import base64
import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import unittest
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

PROGRAM = os.environ["MOTHERLAB"]

# Markup, and each way in which gnuplot could be made to run a command or read an escape.
HOSTILE = "=<b>`touch ran`'\"};!touch ran#@x%n%s&#x0;\\U+41\\\n!touch ran"

RIG = """
import json, random, sys
habit, reason = sys.argv[1:]
for line in sys.stdin:
    request = json.loads(line)
    reply = {"ok": True, "seconds": 60}
    if request["op"] == "trial":
        number = request["trial"]
        x = sum(value for value in request["control"].values() if not isinstance(value, str))
        noise = random.Random(number).gauss(0, 1)
        reply = {"ok": True, "seconds": 10, "fitness": 5 if habit == "flat" else x + noise}
        if habit == "huge":
            reply["fitness"] *= 1e90
        if habit == "falls" or habit == "faulty" and number % 7 < 2:
            blame = "design" if habit == "falls" or number % 7 else "rig"
            reply = {"ok": False, "blame": blame, "reason": reason, "seconds": 10}
    print(json.dumps(reply), flush=True)
"""


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.text, self.tags, self.links, self.pictures = "", [], [], []
        self.feed((folder / "report.html").read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        attributes = dict(attributes)
        if tag == "a":
            self.links.append(attributes["href"])
        if tag == "img":
            svg = base64.b64decode(attributes["src"].removeprefix("data:image/svg+xml;base64,"))
            self.pictures.append("".join(ElementTree.fromstring(svg).itertext()))

    def handle_data(self, data):
        self.text += data


def table(folder, name):
    with open(folder / "figures" / f"{name}.csv") as file:
        return [{key: float(value) for key, value in row.items()} for row in csv.DictReader(file)]


class Reports(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir="/dev/shm"))
        self.addCleanup(shutil.rmtree, self.folder)
        (self.folder / "rig.py").write_text(RIG)

    def motherlab(self, *arguments, status=0, **options):
        done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True,
                              cwd=self.folder, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout if status == 0 else done.stderr

    def write(self, label, habit="plain", **settings):
        campaign = {
            "rig": {"kind": "command", "run": [sys.executable, "-S", "rig.py", habit, HOSTILE]},
            "budget": "20min",
            "costs": {"build": "1min", "trial": "10s"},
            "space": {"morphology": {"body": {"choices": ["a", "b"]}},
                      "control": {"x": {"from": 0, "to": 9, "step": 1}}},
            "search": {"strategy": "paper", "trials": 5},
            **settings,
        }
        (self.folder / f"{label}.yaml").write_text(json.dumps(campaign))
        return f"{label}.yaml"

    def campaign(self, label, habit="plain", **settings):
        self.motherlab("run", self.write(label, habit, **settings), "--out", label, "--no-report")
        return self.folder / label

    def report(self, *folders):
        self.motherlab("report", *folders)
        page = Page(folders[0])
        self.assertNotIn("script", page.tags)
        self.assertNotRegex(page.text, r"\b(nan|inf)\b|\(null\)")
        linked = {Path(link).name for link in page.links}
        self.assertEqual(linked, {file.name for file in (folders[0] / "figures").glob("[!.]*")})
        return page

    def test_campaigns_with_different_tasks_are_not_tested_against_each_other(self):
        def walk(label, **task):
            return self.campaign(label, rig={"kind": "physics"}, space={}, budget="3min", task=task,
                                 search={"strategy": "paper", "trials": 2})

        usual = walk("usual")
        self.assertNotIn("not tested", self.report(walk("same", target=["15cm", 0]), usual).text)
        self.assertIn("not tested", self.report(walk("nearer", target=["5cm", 0]), usual).text)
        self.assertIn("not tested", self.report(walk("shorter", duration="1s"), usual).text)

    def test_categories_that_do_not_fit_an_axis_are_numbered_with_a_key(self):
        space = {"control": {"salt": ["Potassium acetate", "Cesium pivalate"],
                             "grade": list("abcde"), "side": ["left", "right"]}}
        page = self.report(self.campaign("names", space=space))
        self.assertEqual(page.text.count("salt: 1 = Potassium acetate; 2 = Cesium pivalate."), 2)
        self.assertEqual(page.text.count("4 = d; 5 = e."), 2)
        pictures = "".join(page.pictures)
        self.assertNotIn("Potassium", pictures)
        self.assertIn("salt (by number)", pictures)
        self.assertIn("left", pictures)

    def test_a_walking_child_gets_every_figure_from_its_own_numbers(self):
        out = self.campaign("child", rig={"kind": "physics"}, space={}, budget="8min",
                            search={"strategy": "paper", "trials": 2})
        page = self.report(out)
        self.assertIn("simulated", page.text)
        self.assertIn("Unconfirmed", page.text)
        figures = out / "figures"
        for name in ["best-design", "fitness-by-iteration", "fitness-by-time", "parameters",
                     "end-positions", "landscape", "hours"]:
            self.assertTrue((figures / f"{name}.pdf").read_bytes().startswith(b"%PDF"), name)
        trials = [row for row in csv.DictReader(self.motherlab("export", out).splitlines())
                  if row["outcome"] == "ok"]
        ends = table(out, "end-positions.all")
        self.assertEqual(len(ends), len(trials))
        for trial, dot, end in zip(trials, table(out, "fitness-by-time.trials"), ends):
            self.assertAlmostEqual(dot["fitness"], float(trial["fitness"]))
            self.assertAlmostEqual(abs(complex(end["ahead_mm"] - 150, end["left_mm"])), dot["fitness"], 5)
        self.assertAlmostEqual(sum(row["percent"] for row in table(out, "hours.uses")), 100, 0)

        drawn = (figures / "hours.svg").read_text()
        (figures / "hours.svg").unlink()
        subprocess.run(["gnuplot", "hours.gp"], cwd=figures, check=True)
        self.assertEqual((figures / "hours.svg").read_text(), drawn)

    def test_users_text_stays_text(self):
        space = {"morphology": {"body": {"choices": [HOSTILE, "%d"]}},
                 "control": {"x": {"from": 0, "to": 9, "step": 1, "unit": "`touch ran`%s"}}}
        hostile = self.campaign("hostile", "faulty", name=HOSTILE, space=space)
        page = self.report(hostile, self.campaign("other", name="other"))
        self.assertIn(HOSTILE, page.text)
        shown = HOSTILE.replace("'", "\u2019").replace("\n", " ")
        key, tics = (picture.replace("\u2060", "") for picture in page.pictures[:2])
        self.assertIn(shown, key)
        self.assertIn(shown[:36], tics)
        self.assertEqual(list(self.folder.rglob("ran")), [])

    def test_faults_are_counted_and_drawn(self):
        out = self.campaign("faulty", "faulty")
        rows = list(csv.DictReader(self.motherlab("export", out).splitlines(keepends=True)))
        faults = sum(row["outcome"] == "rig_fault" for row in rows)
        self.assertIn(f"Excluded trials: {faults} of {len(rows)} attempts", self.report(out).text)
        self.assertGreater(len(table(out, "timeline.incidents")), faults)

    def test_campaigns_are_compared_as_in_the_paper(self):
        branched = {"strategy": "paper", "trials": 5, "mode": "mc/c", "alpha": 0.4}
        mc, mcc = self.campaign("mc"), self.campaign("mcc", search=branched)
        page = self.report(mc, mcc, self.campaign("again", seed=2))
        for words in ["these builds only", "Tukey", "Games-Howell", "Over seeds"]:
            self.assertIn(words, page.text)
        self.assertEqual([seed["campaign"] for seed in table(mc, "comparison.seeds")], [2])
        batches = {}
        for row in csv.DictReader(self.motherlab("export", mc).splitlines()):
            batches.setdefault(row["iteration"], []).append(float(row["fitness"]))
        self.assertAlmostEqual(table(mc, "best-iterations.means")[0]["mean"],
                               min(map(statistics.mean, batches.values())))

    def test_a_study_gets_bands_and_tests_over_seeds(self):
        study = {"campaign": self.write("base"), "seeds": 3,
                 "vary": {"search.strategy": ["paper", "random"]}}
        (self.folder / "study.yaml").write_text(json.dumps(study))
        self.motherlab("study", "study.yaml", "--out", "study")
        out = self.folder / "study"
        self.assertIn("The seed is the unit", self.report(out).text)
        self.assertTrue(all(row["low"] <= row["median"] <= row["high"] for row in table(out, "curves.variant-2")))
        variants = json.loads(self.motherlab("show", out, "--json"))["variants"]
        for variant, drawn in zip(variants, table(out, "outcomes.means"), strict=True):
            self.assertAlmostEqual(variant["low"], drawn["low"])
        self.assertIn("of one kind", self.motherlab("report", out, self.campaign("one"), status=2))

    def test_odd_campaigns_are_reported(self):
        one_parameter = {"control": {"x": {"from": 0, "to": 500, "step": 1}}}
        folders = [
            self.campaign("flat", "flat"),
            self.campaign("flat-too", "flat", seed=2, space=one_parameter, search={}),
            self.campaign("falls", "falls"),
            self.campaign("falls-scored", "falls", task={"failure_fitness": 99}, search={}),
            self.campaign("huge", "huge"),
            self.campaign("single", budget="70s", search={"strategy": "random", "trials": 1}),
        ]
        self.assertIn("No design has had a successful trial", self.report(*folders).text)

    def test_a_second_report_clears_away_the_first_but_no_users_work(self):
        out, other = self.campaign("first"), self.campaign("second", seed=2)
        figures = out / "figures"
        self.report(out, other)
        self.report(out)  # checks that every file is linked

        def restyle(name):
            with open(figures / name, "a") as script:
                script.write("# mine\n")

        (figures / "notes.gp").write_text("# mine\n")
        restyle("hours.gp")
        self.motherlab("report", out, other)
        self.assertEqual(list(figures.glob("parameters.*")), [])
        self.assertEqual(len(list(figures.glob("hours.*"))), 4)
        restyle("1-hours.gp")
        for _ in range(2):
            self.motherlab("report", out, other)
        self.motherlab("report", out)
        mine = {file.name for file in figures.glob("*.gp") if "# mine" in file.read_text()}
        self.assertEqual(mine, {"notes.gp", "edited-1.hours.gp", "edited-1.1-hours.gp"})

    def test_what_is_missing_is_named(self):
        self.assertIn("holds no record", self.motherlab("report", "nowhere", status=2))
        out = self.campaign("plain")
        self.assertIn("need gnuplot", self.motherlab("report", out, status=1, env={"PATH": "/nowhere"}))
        self.assertEqual(list((out / "figures").iterdir()), [])


unittest.main()
