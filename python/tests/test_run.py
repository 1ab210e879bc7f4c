import gc
import os
import pickle
import pty
import signal
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import eventually, python, working_here

import gridsweep

JOBS = "id,submit,runtime,tier\na,0,10,gold\nb,1,20,plain\nc,2,0.1,gold\n"
ONE_CORE = {"platform.resources": 1, "platform.cores": 1}


def command(source, **more):
    Path("mine.py").write_text(source)
    return {"set": {"scheduler": {"name": "external", "command": [sys.executable, "mine.py"]}, **more}}


def test_a_dict_a_file_and_the_command_line_agree():
    Path("s.yaml").write_text(
        "{replications: 2, set: {workload.deviation: 0.5}, vary: {workload.jobs: [5, 10]}}"
    )
    subprocess.run(["gridsweep", "run", "s.yaml", "--set", "record=jobs", "--name", "cli"], check=True)
    sweep = {
        "replications": np.int64(2),
        "set": {"workload": {"deviation": np.float32(0.5)}},
        "vary": {"workload.jobs": range(5, 11, 5)},
    }
    for given in (sweep, "s.yaml", Path("s.yaml")):
        result = gridsweep.run(given)
        pd.testing.assert_frame_equal(result.runs, pd.read_parquet("out/cli/runs.parquet"))
        pd.testing.assert_frame_equal(result.jobs, pd.read_parquet("out/cli/jobs"))
    assert sorted(os.listdir("out")) == ["cli", "index.html"]


@pytest.mark.parametrize(
    "values", [(5, 10), {10, 5}, np.array([5, 10]), pd.Series([5, 10]), [np.int8(5), 10]]
)
def test_collections_are_axes(values):
    assert gridsweep.run({"vary": {"workload.jobs": values}}).runs.jobs.tolist() == [5, 10]
    assert gridsweep.run({}, set={"workload": {"jobs": values}}).runs.jobs.tolist() == [5, 10]


def test_a_built_in_sweep_by_name():
    result = gridsweep.run("tree")
    assert (result.checks.verdict == "match").any()


def test_paths_and_frames_are_inputs():
    Path("jobs é😀.csv").write_text(JOBS)
    frame = pd.read_csv("jobs é😀.csv")
    dated = frame.assign(runtime=pd.to_timedelta(frame.runtime, unit="s")).set_index("id")
    for jobs in ("jobs é😀.csv", Path("jobs é😀.csv"), frame, dated):
        platform = pd.DataFrame({"name": ["only"], "cores": [1], "mips": [1000]})
        result = gridsweep.run({"set": {"workload.file": jobs, "platform.file": platform}})
        rows = result.jobs[["job_id", "resource", "starting_time", "tier"]].values.tolist()
        assert rows == [["a", "only", 0, "gold"], ["b", "only", 10, "plain"], ["c", "only", 30, "gold"]]


def test_jobs_are_of_the_runs_that_were_made(tmp_path):
    Path("jobs.csv").write_text(JOBS)
    sweep = {"set": {"workload.file": "jobs.csv", **ONE_CORE}}
    moved, edited = gridsweep.run(sweep), gridsweep.run(sweep)
    sweep["set"].clear()
    os.chdir(tmp_path)
    assert len(moved.jobs) == 3
    Path("work/jobs.csv").write_text(JOBS + "d,3,1,gold\n")
    with pytest.raises(gridsweep.Error, match=r"since changed; run the sweep again with record: \[jobs"):
        _ = edited.jobs


def test_bad_input_raises_the_programs_message():
    Path("bad.yaml").write_text("set:\n  workload.jbs: 1\n")
    cause = "workload.jbs: no such parameter; did you mean workload.jobs?"
    for sweep, message in [
        ("bad.yaml", "bad.yaml:2: " + cause),
        ({"set": {"workload.jbs": 1}}, cause),
        ("absent.yaml", "absent.yaml: no such file"),
        (
            "papers",
            "papers: this is a group of sweeps; take one of grouping, heuristics, market, rules, tree",
        ),
        ({"set": {"workload.jobs": 1j}}, "set.workload.jobs: a sweep cannot hold 1j"),
    ]:
        with pytest.raises(gridsweep.InputError) as raised:
            gridsweep.run(sweep)
        assert str(raised.value) == message


def test_a_command_needs_consent_and_its_failure_is_raised(capsys):
    sweep = command("import sys; open('started', 'w'); sys.exit('no licence')")
    with pytest.raises(gridsweep.InputError, match="allow_exec=True"):
        gridsweep.run(sweep)
    assert not Path("started").exists()
    with pytest.raises(gridsweep.RunError, match=r"(?s)1 run failed.*no licence") as raised:
        gridsweep.run(sweep, allow_exec=True)
    assert raised.value.result.runs.status.tolist() == ["failed"]
    assert capsys.readouterr().err == "no licence\n"
    assert gridsweep.run(sweep, allow_exec=True, allow_failures=True).runs.status.tolist() == ["failed"]


def test_notices_are_warnings():
    with pytest.warns(gridsweep.Notice, match="replications have no effect") as caught:
        result = gridsweep.run({"replications": 3})
    assert result.notices == [str(caught[0].message)]
    assert caught[0].filename == __file__


@pytest.mark.parametrize(("always", "shown"), [(False, 1), (True, 3)])
def test_a_loop_shows_a_notice_once(always, shown):
    with warnings.catch_warnings(record=True) as caught:
        warnings.resetwarnings()
        warnings.filterwarnings("ignore", message="numpy.dtype size changed")  # as numpy does
        if always:
            warnings.simplefilter("always", gridsweep.Notice)
        for _ in range(3):
            with warnings.catch_warnings():  # as libraries do
                gridsweep.run({"replications": 3})
    assert [warning.category for warning in caught].count(gridsweep.Notice) == shown


@pytest.mark.parametrize("out", [None, "kept"])
def test_threads_do_not_collide_and_leave_nothing(out, scratch):
    sizes = [3, 4, 5, 3, 3, 6]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda jobs: gridsweep.run({"set": {"workload.jobs": jobs}}, out=out), sizes))
    assert [len(result.jobs) for result in results] == sizes
    del results
    gc.collect()
    assert os.listdir(scratch) == []
    assert working_here() == []


def test_a_result_never_shows_a_later_runs_rows():
    first = gridsweep.run({"record": ["jobs"], "set": {"workload.jobs": 3}}, out="kept", name="same")
    gridsweep.run({"record": ["jobs"], "set": {"workload.jobs": 4}}, out="kept", name="same")
    with pytest.raises(gridsweep.Error, match="a later run has replaced"):
        _ = first.jobs


@pytest.mark.parametrize("option", ["out", "name"])
def test_an_empty_folder_or_name_is_refused(option):
    with pytest.raises(ValueError, match=f"{option} is empty"):
        gridsweep.run({"set": {"workload.jobs": 3}}, **{"out": "kept", option: ""})


def test_the_page_is_built_only_when_it_is_shown():
    result = gridsweep.run({"title": '"><script>', "vary": {"workload.jobs": [5, 10]}}, out="kept")
    assert not (result.folder / "index.html").exists()
    shown = result._repr_html_()
    assert "<table" in shown and "<svg" in shown
    assert '"' not in shown.partition('srcdoc="')[2].removesuffix('"></iframe>')


def test_a_page_outlives_its_result():
    page = gridsweep.run({}).page
    gc.collect()
    assert "<table" in page.read_text()


def test_a_pickled_result_keeps_what_was_recorded():
    copy = pickle.loads(pickle.dumps(gridsweep.run({"record": ["jobs"]})))
    gc.collect()
    assert len(copy.jobs) == copy.runs.jobs.item()
    with pytest.raises(gridsweep.Error, match="run the sweep again with record"):
        _ = copy.details


def test_values_keep_their_meaning():
    spans = np.array([2_000_000_000, 500_000_000], "m8[ns]")
    assert gridsweep.run({"vary": {"workload.gap": spans}}).runs.workload_gap.tolist() == [2, 0.5]


def test_progress_in_a_terminal_makes_way_for_what_is_printed():
    source = """import time, gridsweep
class Slow(gridsweep.Immediate):
    def choose(self, job): time.sleep(0.3); print("chose", job); return 0
gridsweep.serve(Slow)"""
    call = f"import gridsweep; gridsweep.run({command(source, **{'workload.jobs': 2})!r}, allow_exec=True)"
    screen, terminal = pty.openpty()
    subprocess.run([sys.executable, "-c", call], stderr=terminal, check=True)
    written = os.read(screen, 1 << 16).decode()
    assert "] 0/1" in written
    assert [line.rpartition("\r")[2] for line in written.split("\r\n")] == ["chose 0", "chose 1", ""]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_caller_leaves_nothing_running(stop):
    sweep = command("import subprocess; subprocess.run(['sh', '-c', 'touch started; sleep 100'])")
    call = f"import gridsweep; gridsweep.run({sweep!r}, allow_exec=True)"
    with subprocess.Popen([sys.executable, "-c", call], stderr=subprocess.PIPE, text=True) as caller:
        eventually(Path("started").exists)
        caller.send_signal(stop)
        assert ("KeyboardInterrupt" in caller.stderr.read()) == (stop == signal.SIGINT)
    eventually(lambda: working_here() == [])


def test_a_missing_or_other_program_is_named(monkeypatch):
    monkeypatch.setenv("PATH", os.getcwd())
    with pytest.raises(gridsweep.Error, match="program is missing"):
        gridsweep.run({})
    Path("gridsweep").write_text("#!/bin/sh\necho 'unknown command' >&2; exit 2")
    Path("gridsweep").chmod(0o755)
    with pytest.raises(gridsweep.Error, match=r"does not match this package.*unknown command"):
        gridsweep.run({})


def test_importing_needs_only_the_standard_library():
    assert python("-S", "-c", "from gridsweep import *; print(Scheduler.__name__)") == "Scheduler\n"
