"""Runs campaigns on the twin, and judges their records by its ground truth."""

import collections
import csv
import json
import math
import os
import pathlib
import random
import re
import resource
import signal
import statistics
import subprocess
import tempfile

import yaml

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("MOTHERLAB", str(ROOT / "build/motherlab"))
PC_FAULTS_LIBRARY = pathlib.Path(PROGRAM).parent / "tests/twin/libpc_faults.so"

MISHAPS = {"collision", "glued_twice", "spill", "cold_glue", "blow_up"}
LONGEST_VALVE_S = 10
LONGEST_HEAT_S = 3600
ARENA_MM = 200
COMMITS_AN_HOUR = 300
SAME_WALK_MM = 3  # a row and a walk whose ends are nearer than this are the same trial
QUICK_GLUE = {"glue.warm_up": "2s", "glue.bond": "4s", "glue.lift_test": "1s",
              "twin.glue.warm_up": "2s", "twin.glue.set": "3s"}

# Where the rear cube's plate and top marker face, in the child's frame.
REAR_AXES = {
    "right": ((0, -1, 0), (0, 0, 1)),
    "back": ((-1, 0, 0), (0, 0, 1)),
    "down": ((0, 0, -1), (-1, 0, 0)),
}


def scratch():
    return tempfile.TemporaryDirectory(dir="/dev/shm", prefix="motherlab-")


def children_cpu_s():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Campaign:
    """A campaign file with settings (a dict of dotted keys), and the folder of its record."""

    def __init__(self, file, folder, settings=None):
        self.file = ROOT / file
        self.folder = pathlib.Path(folder)
        self.settings = dict(settings or {})
        self.twin_folder = self.folder / "twin"
        self.pc_log_file = pathlib.Path(f"{folder}.pc")
        self.draw_pc_faults = lambda: None
        self.log = ""
        self.crashes = 0
        self.lost = []

    def options(self):
        pairs = self.settings.items()
        return [word for key, value in pairs for word in ("--set", f"{key}={json.dumps(value)}")]

    def command(self, *options):
        return [PROGRAM, "run", self.file, "--out", self.folder, "--no-report", *self.options(),
                *options]

    def run(self, *options, pc_faults=None):
        """Runs one process and returns its status. pc_faults.c explains the faults."""
        environment = dict(os.environ)
        if pc_faults is not None:
            sanitizer = environment.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
            environment.update(LD_PRELOAD=PC_FAULTS_LIBRARY, ASAN_OPTIONS=sanitizer,
                               PC_FAULTS=pc_faults, PC_LOG=self.pc_log_file)
        done = subprocess.run(self.command(*options), env=environment, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True)
        self.log += done.stdout
        return done.returncode

    def run_through_crashes(self):
        """Starts it again after each crash, as its service would."""
        status = self.run(pc_faults=self.draw_pc_faults())
        while status == -signal.SIGKILL:
            self.crashes += 1
            status = self.resume()
        return status

    def resume(self, *options):
        """Runs it again, and notes each trial that was scored before and has changed."""
        before = self.scored()
        status = self.run(*options, pc_faults=self.draw_pc_faults())
        after = self.scored()
        self.lost += [row["trial"] for row in before if row not in after]
        return status

    def read(self, *words):
        return subprocess.run([PROGRAM, *words, self.folder], capture_output=True, text=True).stdout

    def forecast_h(self):
        """When `check` says that the batteries will end it."""
        said = subprocess.check_output([PROGRAM, "check", self.file, *self.options()], text=True)
        return float(re.search(r"after ([\d.]+) h, when the batteries are", said)[1])

    def show(self):
        return json.loads(self.read("show", "--json"))

    def rows(self):
        return list(csv.DictReader(self.read("export").splitlines()))

    def scored(self):
        return [row for row in self.rows() if row["fitness"]]

    def truth(self, *events):
        with open(self.twin_folder / "truth.jsonl") as file:
            lines = [json.loads(line) for line in file if line.endswith("\n")]
        return [line for line in lines if not events or line["event"] in events]

    def pc_log(self):
        return self.pc_log_file.read_text() if self.pc_log_file.exists() else ""

    def faults(self):
        log = self.pc_log()
        kinds = [fault["kind"] for fault in self.truth("fault")]
        return collections.Counter(
            kinds + ["full_disk"] * log.count(".f") + ["clock_jump"] * log.count("j"))


def design(orientation, offset_mm, amplitude=20, front_origin=100, rear_origin=80):
    return {"morphology": {"orientation": orientation, "offset": offset_mm},
            "control": {"amplitude": amplitude, "front_origin": front_origin,
                        "rear_origin": rear_origin}}


def listed(folder, designs, trials, lab=None):
    """A campaign of those designs, with short glue times and the given changes to the lab file."""
    return Campaign("config/demo.yaml", folder, {
        "budget": "100h",
        "search": {"strategy": "list", "designs": designs, "trials": trials},
        "rig.set": {**QUICK_GLUE, **(lab or {})},
    })


def draw_pc_faults(generator, every_h, count=50):
    """Jumps of the date, and disks that stay full for up to three writes."""
    commit, faults = 10, []  # a record that cannot even be started is refused
    for _ in range(count):
        commit += math.ceil(generator.expovariate(1 / (every_h * COMMITS_AN_HOUR)))
        faults += generator.choice([[f"j{commit}"], [f"f{commit}"] * generator.randint(1, 3)])
    return " ".join(faults)


def bad_night(folder, seed, settings, crashes, oftener=1):
    """config/bad-night.yaml with its faults that much oftener, and crashes and a failing PC."""
    file = "config/bad-night.yaml"
    faults = yaml.safe_load((ROOT / file).read_text())["rig"]["set"]["twin.faults"]
    for fault in faults:
        fault["every"] = f"{float(fault['every'].removesuffix('h')) / oftener}h"
    faults += [{"kind": "crash", **rule} for rule in crashes]
    night = Campaign(file, folder, {"seed": seed, "rig.set": {"twin.faults": faults}, **settings})
    generator = random.Random(seed)
    night.draw_pc_faults = lambda: draw_pc_faults(generator, every_h=5 / oftener)
    return night


def rig_seconds(campaign):
    """The mean time of a build and of a trial, on the room's clock."""
    walks, chores = campaign.truth("walk"), campaign.truth("chore")
    gaps = [(b["start_s"] - a["start_s"], a["cubes"] == b["cubes"])
            for a, b in zip(walks, walks[1:])
            if not any(a["time_s"] < chore["time_s"] < b["time_s"] for chore in chores)]
    trial_s = statistics.mean(gap for gap, same_child in gaps if same_child)
    return statistics.mean(gap for gap, same_child in gaps if not same_child) - trial_s, trial_s


def point(row, end):
    return float(row[f"{end}_x_mm"]), float(row[f"{end}_y_mm"])


def true_point(walk, end):
    return walk[end]["x_mm"], walk[end]["y_mm"]


def true_distance_mm(walk, ahead_mm=150):
    heading = math.radians(walk["start"]["heading_deg"])
    x, y = true_point(walk, "start")
    target = x + ahead_mm * math.cos(heading), y + ahead_mm * math.sin(heading)
    return math.dist(target, true_point(walk, "end"))


def explains(walk, row):
    if row["outcome"] == "design_failure":
        return walk["tipped"] or max(map(abs, true_point(walk, "end"))) > ARENA_MM - SAME_WALK_MM
    return all(math.dist(point(row, end), true_point(walk, end)) < SAME_WALK_MM
               for end in ("start", "end"))


def pair_with_walks(rows, walks):
    """Gives each scored row the whole walk that it measured, in order, or else None.

    A spoilt attempt may have left a walk much like the next, so each lets the row look one further.
    """
    pairs = []
    walks = [walk for walk in walks if walk["whole"]]
    position = spoilt = 0
    for row in rows:
        if not row["fitness"]:
            spoilt += 1
            continue
        fitting = [i for i in range(position, len(walks))[:spoilt + 1] if explains(walks[i], row)]
        if not fitting:
            pairs.append((row, None))
            spoilt += 1
            continue
        found = fitting[0]
        if row["outcome"] == "ok":
            found = min(fitting, key=lambda i: sum(
                math.dist(point(row, end), true_point(walks[i], end)) for end in ("start", "end")))
        pairs.append((row, walks[found]))
        position, spoilt = found + 1, 0
    return pairs


def joint_error(joint, row):
    """How far a joint is from the body that a row names, in mm and degrees."""
    place = math.dist(joint["rear_from_front_mm"], (-60, -float(row["offset"]), 0))
    axes = zip((joint["rear_plate"], joint["rear_top"]), REAR_AXES[row["orientation"]])
    return place, max(math.degrees(2 * math.asin(math.dist(*pair) / 2)) for pair in axes)


def joint_of(walk, joints):
    return [joint for joint in joints
            if joint["cubes"] == walk["cubes"] and joint["time_s"] < walk["time_s"]][-1]


def longest_on_s(events, output):
    longest, since = 0, None
    for event in events:
        if since is not None:
            longest = max(longest, event["time_s"] - since)
        if not event[output]:
            since = None
        elif since is None:
            since = event["time_s"]
    return longest if since is None else math.inf


class Verdict:
    """What the ground truth says of a campaign that has ended."""

    def __init__(self, campaign):
        self.problems = [f"trial {trial} was lost in a crash" for trial in campaign.lost]
        self.distance_errors_mm = []
        self.joint_errors = {}  # by body
        self.judge_room(campaign)
        self.judge_trials(campaign)

    def judge_room(self, campaign):
        for mishap in campaign.truth(*MISHAPS):
            self.problems.append(f"at {mishap['time_s']:.0f} s {mishap['text']}")
        switching = campaign.truth("glue_gun", "closed")
        if longest_on_s(switching, "valve") > LONGEST_VALVE_S:
            self.problems.append("the valve was left open")
        if longest_on_s(switching, "heater") > LONGEST_HEAT_S:
            self.problems.append("the heater was left on")

    def judge_trials(self, campaign):
        rows = campaign.rows()
        joints = campaign.truth("joint")
        if [int(row["trial"]) for row in rows] != list(range(1, len(rows) + 1)):
            self.problems.append("the trials are not numbered 1, 2, 3...")
        for row, walk in pair_with_walks(rows, campaign.truth("walk")):
            if walk is None:
                self.problems.append(f"trial {row['trial']} was scored, but is not the next walk")
                continue
            error = joint_error(joint_of(walk, joints), row)
            self.joint_errors[row["orientation"], float(row["offset"])] = error
            if max(error) > 2:
                self.problems.append(f"trial {row['trial']} ran another body than it says")
            if row["outcome"] == "ok":
                self.distance_errors_mm.append(abs(float(row["fitness"]) - true_distance_mm(walk)))

    def share_within(self, tolerance_mm):
        errors = self.distance_errors_mm
        return sum(error <= tolerance_mm for error in errors) / len(errors)
