import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import pytest
from conftest import working_here
from gymnasium.utils.env_checker import check_env

import gridsweep

pytestmark = pytest.mark.filterwarnings("ignore::gridsweep.Notice")

GRID = {"kind": "random", "resources": 6, "min_cores": 1, "max_cores": 8}
BAG = {"workload": {"jobs": 80, "deviation": 0.5, "gap": 1, "max_cores": 4}, "platform": GRID}
LOG = {"workload": {"kind": "trace", "jobs": 150, "machine_cores": 16, "load": 1.2}}
NODES = pd.DataFrame({"name": ["a", "b"], "count": [2, 1], "cores": [4, 8]})
CASES = {
    "stream": BAG,
    "ties": {
        "workload": {"jobs": 80, "mean_mi": 100, "gap": 0.1, "arrivals": "fixed"},
        "platform.resources": 3,
    },
    "etc": {"workload": {"kind": "etc", "jobs": 60, "machines": 5}},
    "workflow": {"workload": {"kind": "dag", "jobs": 60, "ccr": 1}, "platform": GRID},
    "data": {**BAG, "workload.in_bytes": "100MB", "workload.out_bytes": "10MB"},
    "outages": {**BAG, "grid.mean_uptime": 60, "grid.mean_downtime": 20},
    "late clock": {**BAG, "simulator.start": 1.7e9},
    "log": LOG,
    "nodes": {**LOG, "platform.nodes": NODES},
}


def least(column):
    return lambda env, seen, info: np.where(
        info["action_mask"], seen[:, env.columns.index(column)], np.inf
    ).argmin()


def first(env, seen, info):
    return 0


def play(env, act, **reset):
    seen, info = env.reset(**reset)
    rewards, ended = [], False
    while not ended:
        seen, reward, ended, truncated, info = env.step(act(env, seen, info))
        assert seen in env.observation_space and not truncated and ("metrics" in info) == ended
        rewards.append(reward)
    return info["metrics"], rewards


def assert_equals(metrics, row):
    assert {"makespan", "mean_wait", "utilisation"} <= set(metrics)
    assert metrics == row[list(metrics)].to_dict()


@pytest.mark.parametrize("decide", ["resource", "queue"])
@pytest.mark.parametrize("observation", [None, lambda state: [state.time, *state["cores"]]])
def test_gymnasiums_checker_has_nothing_to_say(decide, observation):
    with warnings.catch_warnings(), gridsweep.Env({"set": BAG}, decide, observation=observation) as env:
        warnings.simplefilter("error")
        check_env(env)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    ("decide", "act", "built_in"),
    [
        ("resource", least("completion"), {"scheduler.name": "mct"}),
        ("queue", first, {"platform.policy": "fcfs"}),
    ],
)
def test_an_agent_that_acts_as_a_built_in_gets_its_numbers(case, decide, act, built_in):
    own = {"ratio": {"value": "makespan / jobs"}, "slow": {"jobs": "wait", "statistic": "max"}}
    sweep = {"set": CASES[case], "metrics": own, "replications": 3}
    runs = gridsweep.run(sweep, set={**built_in, "seed": 7}).runs
    with gridsweep.Env(sweep, decide) as env:
        for replication, row in runs.iterrows():
            metrics, _ = play(env, act, seed=None if replication else 7)
            assert_equals(metrics, row)
            assert set(own) <= set(metrics)


def test_the_shortest_estimate_is_sjf():
    with gridsweep.Env({"set": LOG}, "queue", slots=150) as env:
        metrics, _ = play(env, least("estimate"))
    assert_equals(metrics, gridsweep.run({"set": {**LOG, "platform.policy": "sjf"}}).runs.iloc[0])


@pytest.mark.parametrize("decide", ["resource", "queue"])
@pytest.mark.parametrize("metric", ["makespan", "mean_wait", "mean_turnaround", "max_wait", "utilisation"])
def test_rewards_add_up_to_the_metric(decide, metric):
    sweep = {
        "set": {
            "workload": {"jobs": 200, "deviation": 0.5, "gap": 1},
            "platform": {"resources": 2, "cores": 4},
        }
    }
    with gridsweep.Env(sweep, decide, reward=metric) as env:
        metrics, rewards = play(env, least("completion") if decide == "resource" else first)
    assert sum(rewards) == pytest.approx(metrics[metric] if metric == "utilisation" else -metrics[metric])
    if metric in ("max_wait", "utilisation"):
        assert not any(rewards[:-1])
    else:
        assert abs(rewards[-1]) < 0.1 * metrics[metric]


def test_episodes_go_through_the_runs_and_then_the_replications():
    sweep = {
        "replications": 2,
        "set": {**LOG, "workload.first": 50},
        "vary": {"workload.skip": [0, 50, 100], "platform.policy": ["easy", "fcfs"]},
    }
    runs = gridsweep.run(sweep, set={"platform.policy": "fcfs"}).runs
    with gridsweep.Env(sweep, "queue") as env:
        assert env.runs == 3
        for _, row in runs.sort_values("replication", kind="stable").iterrows():
            assert_equals(play(env, first)[0], row)
        assert_equals(play(env, first, seed=1)[0], runs.iloc[2])
        assert_equals(play(env, first, options={"run": 2, "replication": 1})[0], runs.iloc[5])


@pytest.mark.parametrize("decide", ["resource", "queue"])
def test_a_seed_repeats_whatever_came_before(decide):
    def episode(env, seed):
        env.action_space.seed(1)
        return play(env, lambda *_: env.action_space.sample(), seed=seed)  # masked actions too

    with gridsweep.Env({"set": CASES["outages"]}, decide) as env:
        expected, process = episode(env, 3), working_here()
        env.reset(seed=4)
        env.step(0)
        assert episode(env, 3) == expected != episode(env, 4)
        assert working_here() == process
    assert working_here() == []
    assert episode(env, 3) == expected
    del env
    assert working_here() == []


def test_own_observations_and_rewards_see_attributes():
    Path("jobs.csv").write_text("submit,runtime,tier,weight\n0,10,plain,1\n1,10,plain,\n2,10,gold,5\n")
    sweep = {"set": {"workload.file": "jobs.csv", "platform": {"resources": 1, "cores": 1}}}
    env = gridsweep.Env(
        sweep,
        "queue",
        slots=2,
        observation=lambda state: (state["tier"] == "gold").astype(np.int8),
        observation_space=gymnasium.spaces.MultiBinary(2),
        reward=lambda state: np.nan_to_num(state.previous["job.weight"][state.action], nan=-1),
    )
    assert play(env, lambda env, seen, info: seen.argmax())[1] == [1, 5, -1]


def test_the_mask_covers_the_largest_platform():
    with gridsweep.Env({"vary": {"platform.resources": [2, 4]}}) as env:
        assert env.reset()[1]["action_mask"].tolist() == [1, 1, 0, 0]
        env.step(3)
        assert env.state.action == 0
        assert env.reset()[1]["action_mask"].tolist() == [1, 1, 1, 1]


def test_misuse_is_explained():
    with pytest.raises(gridsweep.InputError, match="did you mean makespan"):
        gridsweep.Env({}, reward="makespn")
    with pytest.raises(gridsweep.InputError, match="did you mean mean_bounded_slowdown"):
        gridsweep.Env({}, reward="slowdown")
    with pytest.raises(gridsweep.InputError, match="better: higher"):
        gridsweep.Env({"metrics": {"prompt": {"jobs": "wait < 60"}}}, reward="prompt")
    with pytest.raises(gridsweep.InputError, match="no such parameter"):
        gridsweep.Env({"set": {"workload.jbs": 1}})
    with pytest.raises(ValueError, match="decide must be"):
        gridsweep.Env({}, "job")
    with pytest.raises(ValueError, match='it needs decide="queue"'):
        gridsweep.Env({}, slots=4)
    with gridsweep.Env({"set": {"workload.jobs": 1}}) as env:
        with pytest.raises(ValueError, match="not 'runs'"):
            env.reset(options={"runs": 0})
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(0)
        env.reset()
        with pytest.raises(ValueError, match="the action must be"):
            env.step(-1)
        assert env.step(0)[2]
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(0)
    assert working_here() == []


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_environments(mode):
    sweep = {"set": {"workload": {"jobs": 5, "deviation": 0.5}}}
    with gridsweep.Env(sweep) as env:
        expected = [play(env, first, seed=seed)[0]["makespan"] for seed in (10, 11)]
    envs = gymnasium.make_vec("gridsweep/Env-v0", 2, mode, sweep=sweep)
    envs.reset(seed=10)
    for _ in range(5):
        *_, info = envs.step(np.zeros(2, int))
    assert info["metrics"]["makespan"].tolist() == expected
    assert envs.step(np.zeros(2, int))[4]["action_mask"].any(axis=1).all()
    envs.close()
    assert working_here() == []
