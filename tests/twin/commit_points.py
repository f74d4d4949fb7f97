"""Breaks a campaign at one commit to its record or its stock, and resumes it."""

import signal

import scenario

KINDS = ("before", "after", "fail")
TRIALS = 2
LEAST_COMMITS = 25  # an intent and an outcome for each act, in the record and in the stock


def campaign_in(folder):
    # A child with its plate down takes the longest build.
    return scenario.listed(f"{folder}/out", [scenario.design("down", 10)], TRIALS)


def count_commits():
    with scenario.scratch() as folder:
        campaign = campaign_in(folder)
        assert campaign.run(pc_faults="") == 0, campaign.log
        commits = campaign.pc_log().count(".")
    assert commits >= LEAST_COMMITS, f"only {commits} commits reached the disk"
    return commits


def problems_at(kind, commit):
    with scenario.scratch() as folder:
        campaign = campaign_in(folder)
        status = campaign.run(pc_faults=f"{kind[0]}{commit}")
        if status not in ((0, 1) if kind == "fail" else (-signal.SIGKILL,)):
            return [f"the broken run ended with status {status}", campaign.log]
        if status != 0 and campaign.resume() != 0:
            return ["the resumed run did not finish", campaign.log]
        problems = scenario.Verdict(campaign).problems
        if kind[0] not in campaign.pc_log():
            problems.append("the fault never struck")
        if len(campaign.scored()) != TRIALS:
            problems.append(f"{len(campaign.scored())} trials were scored")
        return problems
