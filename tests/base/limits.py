#!/usr/bin/env python3
"""What is past a stated limit is refused by name, at little cost in time and memory."""

import http.client
import json
import os
import resource
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = os.environ["MOTHERLAB"]
SANITIZED = b"libasan" in Path(PROGRAM).read_bytes()
MOST_KB = 100_000
# Ends a run that has gone quadratic. The promised second is measured, with --verbose, not tested.
RUNAWAY_S = 20
MEASURE = "--verbose" in sys.argv

RIG = "rig: {kind: command, run: [cat]}\nbudget: 1h\n"
SPACE = "space: {control: {x: {from: 1, to: 10000, step: 1}}}\n"
STUDY = "campaign: base.yaml\nseeds: 2\n"
LAB = "arm: {address: 127.0.0.1}\ncell: {}\n"


def many(form, count):
    return ",".join(form.replace("#", str(i)) for i in range(count))


def files():
    """A name, the text, and what the refusal says."""
    leaves = many("a#: {" + many("k#: 1", 400) + "}", 400)
    tags = "".join(f"%TAG !t{i}! x\n" for i in range(100_000)) + "---\n"
    yield "size", RIG + "#" * (5 << 20), "larger than 4 MiB"
    yield "nested lists", RIG + "name: " + "[" * 2_000_000, "32 deep"
    yield "nested blocks", RIG + "name:\n " + "- " * 1_900_000, "32 deep"
    doubling = "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(25))
    yield "aliases", RIG + "a0: &a0 []\n" + doubling, "400000 values"
    yield "directives", tags + RIG, "%TAG"
    yield "directives in UTF-16", (tags + RIG).encode("utf-16"), "%TAG"
    yield "values", RIG + "name: [" + "[1]," * 1_000_000 + "]", "400000 values"
    yield "keys", RIG + "search: {" + many("k#: 1", 190_000) + "}", "1000 keys"
    yield "long key", STUDY + "set:\n  ? " + "k" * 2_000_000 + "\n  : {a: 1}", "1024 bytes"
    yield "long duration", "rig: {kind: physics}\nbudget: " + "1h" * 2_000_000, "not a number"
    yield "range", RIG + "space: {control: {x: {from: 0, to: 1e15, step: 1}}}", "may have 10000"
    yield "choices", RIG + "space: {control: {x: [" + many("#", 390_000) + "]}}", "to 10000 items"
    yield "parameters", RIG + "space: {control: {" + many("x#: [1]", 999) + "}}", "32 parameters"
    listed = "search: {strategy: list, designs: ["
    yield "designs", RIG + SPACE + listed + "{x: 10000}," * 130_000 + "{x: 0}]}", "no x of '0'"
    yield "listed levels", ("rig: {kind: physics}\nbudget: 1h\n" + listed
                            + many("{frequency: 1.#1}", 130_000) + "]}"), "10000"
    yield "overrides", STUDY + "set: {" + leaves + "}", "1000 keys"
    yield "variants", STUDY + "vary: {search.xi: [" + many("#", 390_000) + "]}", "1000 variants"
    yield "product", STUDY + "vary: {" + many("k#: [1, 2, 3]", 99) + "}", "1000 variants"
    yield "fitnesses", "runs: 1\nfitness: [" + "symmetric," * 390_000 + "]", "from 1 to 3"
    yield "population", "fitness: [symmetric]\nruns: 1\npopulation: 1e9", "must be from"
    yield "cameras", LAB + "cameras: {devices: [" + "{name: a}," * 130_000 + "]}", "from 2 to 8"


def bodies():
    """A name, a submission, and what the refusal says."""
    yield "objects", b'{"set": [' + b"{}," * 2_700_000 + b"{}]}", "10,000 JSON values"
    yield "nesting", b"[" * 5000, "depth"
    yield "text", {"text": "#" * (7 << 20)}, "larger than 4 MiB"
    yield "values", {"text": RIG + "name: [" + "[1]," * 1_000_000 + "]"}, "400000 values"
    yield "set values", {"text": RIG, "set": ["a=[" + "1," * 390_000 + "]"] * 9}, "400000 values"
    yield "set keys", {"text": RIG, "set": [f"k{i}=1" for i in range(5000)]}, "1000 keys"


class ControlSocket(http.client.HTTPConnection):
    def __init__(self, path):
        super().__init__("localhost")
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.connect(str(path))


def limit_time():
    resource.setrlimit(resource.RLIMIT_CPU, (RUNAWAY_S, RUNAWAY_S))


class Limits(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "base.yaml").write_text(RIG + SPACE)

    def judge(self, name, seconds, kilobytes):
        if MEASURE:
            print(f"{name:24} {seconds:5.2f} s {kilobytes / 1000:5.0f} MB")
        if not SANITIZED:
            self.assertLess(kilobytes, MOST_KB)

    def refused(self, name, *arguments):
        # A child of this process would count this one's memory as its own.
        done = subprocess.run(["/usr/bin/time", "-f", "%U %S %M", PROGRAM, *arguments],
                              cwd=self.folder, capture_output=True, text=True,
                              preexec_fn=limit_time)
        user, system, kilobytes = map(float, done.stderr.splitlines()[-1].split())
        self.judge(name, user + system, kilobytes)
        return done

    def test_files(self):
        for name, text, cause in files():
            with self.subTest(name):
                data = text if isinstance(text, bytes) else text.encode()
                (self.folder / "file.yaml").write_bytes(data)
                done = self.refused(name, "check", "file.yaml")
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertRegex(done.stderr, rf"^file.yaml:\d+:\d+: .*{cause}")

    def test_replies_of_a_command_rig(self):
        replies = [("endless line", "yes | tr -d '\\n'", "a line of more than 65536 bytes"),
                   ("nested reply", "printf '%060000d\\n' 0 | tr 0 '['", "is not JSON")]
        for name, script, cause in replies:
            with self.subTest(name):
                run = json.dumps(["sh", "-c", f"read request; {script} | head -c 1000000"])
                done = self.refused(name, "check", "base.yaml", "--trial",
                                    "--set", f"rig.run={run}")
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertIn(cause, done.stderr)

    def test_submissions(self):
        for name, body, cause in bodies():
            with self.subTest(name):
                daemon = subprocess.Popen([PROGRAM, "daemon", "--state", self.folder, "--http",
                                           "off"], preexec_fn=limit_time)
                try:
                    self.submit(daemon, name, body, cause)
                finally:
                    daemon.terminate()
                    daemon.wait()

    def submit(self, daemon, name, body, cause):
        while not (self.folder / "control.sock").exists():
            self.assertIsNone(daemon.poll())
            time.sleep(0.01)
        time.sleep(0.05)  # from bind to listen
        began = time.monotonic()
        connection = ControlSocket(self.folder / "control.sock")
        self.addCleanup(connection.close)
        connection.request("POST", "/api/campaigns",
                           body if isinstance(body, bytes) else json.dumps(body))
        response = connection.getresponse()
        self.assertEqual(response.status, 400)
        self.assertIn(cause, json.load(response)["error"])
        peak = Path(f"/proc/{daemon.pid}/status").read_text().split("VmHWM:")[1].split()[0]
        self.judge(f"POST {name}", time.monotonic() - began, int(peak))


if __name__ == "__main__":
    unittest.main()
