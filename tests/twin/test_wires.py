#!/usr/bin/python3
"""Whole campaigns through the real drivers, judged by the twin's ground truth."""

import subprocess
import unittest

import commit_points
import killing
import scenario
from scenario import design, listed


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(scenario.scratch())
        self.out = f"{self.folder}/out"

    def finished(self, campaign, status):
        self.assertEqual(status, 0, campaign.log)
        verdict = scenario.Verdict(campaign)
        self.assertEqual(verdict.problems, [])
        return verdict


class Bodies(Case):
    def test_every_body_is_built_and_measured_truly(self):
        designs = [design(orientation, offset, 10 + 2 * (offset % 11), 70 + 2 * (offset // 2),
                          110 - 4 * (offset // 5))
                   for orientation in scenario.REAR_AXES for offset in range(0, 31, 5)]
        campaign = listed(self.out, designs, 5, {"twin.operator": True})
        verdict = self.finished(campaign, campaign.run())
        self.assertEqual(len(verdict.joint_errors), 21)
        for body, (place_mm, turn_deg) in verdict.joint_errors.items():
            self.assertLess(place_mm, 1, body)
            self.assertLess(turn_deg, 1, body)
        self.assertEqual(len(verdict.distance_errors_mm), 105)
        self.assertGreaterEqual(verdict.share_within(0.5), 0.99)
        self.assertEqual(campaign.truth("refused_grasp", "no_bond"), [])

    def test_a_moved_glue_station_is_noticed(self):
        for i, shift in enumerate((["10mm", 0, 0], ["-10mm", 0, 0], [0, "10mm", 0])):
            with self.subTest(shift=shift):
                campaign = listed(f"{self.out}{i}", [design("right", 0)], 1,
                                  {"twin.displace.glue": shift})
                self.assertEqual(campaign.run(), 3, campaign.log)
                self.assertEqual(campaign.truth("joint"), [])
                self.assertEqual(campaign.scored(), [])


class Paper(Case):
    def paper(self, iterations, lab):
        return scenario.Campaign("config/paper-mc.yaml", self.out, {
            "budget": f"{iterations * (900 + 5 * 36)}s", "search.trials": 5, "rig.set": lab})

    def test_without_an_operator_it_stops_for_each_refill(self):
        campaign = self.paper(3, {"cubes.count": 4})
        self.assertEqual(campaign.run(), 3, campaign.log)
        self.assertIn("setup stock", campaign.log)
        self.assertEqual(campaign.show()["builds"], 2)
        subprocess.run([scenario.PROGRAM, "setup", "stock", scenario.ROOT / "config/lab.twin.yaml",
                        "--set", "cubes.count=4", "--out", self.out], check=True)
        self.finished(campaign, campaign.resume())
        self.assertEqual(campaign.show()["builds"], 3)

    def test_builds_and_trials_take_the_papers_time(self):
        campaign = self.paper(2, {})
        self.finished(campaign, campaign.run())
        build_s, trial_s = scenario.rig_seconds(campaign)
        self.assertAlmostEqual(build_s / 900, 1, delta=0.2)
        self.assertAlmostEqual(trial_s / 36, 1, delta=0.2)


class Nights(Case):
    def night(self, out, seed, crashes):
        return scenario.bad_night(out, seed, {"budget": "80min", "search.confirm": 5},
                                  crashes, oftener=10)

    def test_short_bad_nights_keep_true_records(self):
        for seed in (1, 2):
            with self.subTest(seed=seed):
                campaign = self.night(f"{self.out}{seed}", seed, [{"at": f"{13 * seed}min"}])
                self.finished(campaign, campaign.run_through_crashes())
                self.assertEqual(campaign.crashes, 1)
                self.assertGreater(sum(campaign.faults().values()), 10)
                self.assertGreater(len(campaign.scored()), 5)

    def test_a_seed_repeats_its_faults_and_its_export(self):
        lab = {"twin.faults": [{"kind": "brown_out", "every": "2min"},
                               {"kind": "missed_grasp", "every": "2min"}]}
        first, second = (listed(f"{self.out}{i}", [design("back", 5)], 10, lab) for i in (1, 2))
        for campaign in first, second:
            self.finished(campaign, campaign.run())
        self.assertIn("rig_fault", first.read("export"))
        self.assertEqual(first.read("export"), second.read("export"))

    def test_jumps_of_the_date_change_nothing(self):
        steady, jumpy = (listed(f"{self.out}{i}", [design("back", 5)], 3) for i in (1, 2))
        self.finished(steady, steady.run())
        self.finished(jumpy, jumpy.run(pc_faults=" ".join(f"j{i}" for i in range(1, 25, 2))))
        self.assertEqual(jumpy.faults()["clock_jump"], 12)
        self.assertEqual(jumpy.read("export"), steady.read("export"))
        self.assertEqual(jumpy.show()["hours"], steady.show()["hours"])

    def test_a_stopped_arm_waits_for_an_answer(self):
        for kind in ("protective_stop", "emergency_stop", "controller_restart"):
            with self.subTest(kind=kind):
                campaign = listed(f"{self.out}-{kind}", [design("right", 5)], 6,
                                  {"twin.faults": [{"kind": kind, "at": "4min"}]})
                self.assertEqual(campaign.run(), 3, campaign.log)
                walks = campaign.truth("walk")
                self.assertEqual(campaign.resume(), 3, campaign.log)
                self.assertEqual(campaign.truth("walk"), walks)
                self.finished(campaign, campaign.resume("--answer"))
                self.assertEqual(len(campaign.scored()), 6)


class Batteries(Case):
    def test_the_best_design_is_confirmed_before_they_are_flat(self):
        campaign = scenario.Campaign("config/overnight.yaml", self.out, {
            "search.confirm": 10, "costs.build": "5min",
            "rig.set": {**scenario.QUICK_GLUE, "cubes.count": 6, "cubes.battery.capacity": "150mAh"}})
        self.finished(campaign, campaign.run())
        shown = campaign.show()
        self.assertEqual(shown["reason"], "the batteries are nearly flat")
        self.assertTrue(shown["best"]["confirmed"])
        self.assertNotIn("out of service", campaign.log)
        self.assertAlmostEqual(shown["hours"] / campaign.forecast_h(), 1, delta=0.2)

        self.finished(campaign, campaign.resume())
        later = campaign.scored()[shown["trials"]:]
        self.assertLessEqual({row["purpose"] for row in later}, {"confirm"})
        self.assertTrue(campaign.show()["best"]["confirmed"])


class Crashes(Case):
    # bench/commit-points tries them all.
    def test_a_sample_of_commit_points_recovers(self):
        for commit in range(3, commit_points.count_commits() + 1, 3):
            kind = commit_points.KINDS[commit // 3 % 3]
            with self.subTest(kind=kind, commit=commit):
                self.assertEqual(commit_points.problems_at(kind, commit), [])


class Killed(Case):
    # bench/kill-daemon times the valve and the heater, at real speed.
    def test_a_kill_in_mid_bead_leaves_the_gun_off_and_is_resumed(self):
        killed = killing.Killing(self.folder, "bead", speed=5)
        self.assertLess(killed.delay_until_off_s("heater"), 10)
        self.assertEqual(killed.problems(), [])


if __name__ == "__main__":
    unittest.main()
