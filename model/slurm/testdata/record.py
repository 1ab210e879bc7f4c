#!/usr/bin/env python3
"""Record what a real Slurm does with a seeded workload.

    record.py CASE FOLDER [--seed N] [--jobs N] [--span SECONDS]

Starts eight pretend nodes with accounting in a temporary folder, submits `sleep`
jobs in real time, and saves the configuration, the associations and sacct's
output in FOLDER. It takes up to ten minutes. The cluster has private network
and mount namespaces, so several can run at once and no user is added to the host.

Needs root, and Debian's slurmctld, slurmd, slurmdbd, slurm-client, munge,
mariadb-server and iproute2; the `hours` cases also need libfaketime.
"""

import argparse
import contextlib
import os
import random
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

ACCOUNTS = {"physics": 3, "biology": 1}  # shares
USERS = {  # account, shares, how often they submit
    "ada": ("physics", 1, 5),
    "ben": ("physics", 2, 2),
    "cyd": ("physics", 1, 1),
    "dot": ("biology", 1, 3),
    "eve": ("biology", 1, 1),
}
UIDS = {name: 61000 + i for i, name in enumerate(USERS)}
NODES = {
    **{f"c{i}": "CPUs=16 RealMemory=32768 Weight=1" for i in (1, 2, 3, 4)},
    **{f"m{i}": "CPUs=16 RealMemory=131072 Weight=2" for i in (1, 2)},
    **{f"g{i}": "CPUs=32 RealMemory=98304 Weight=3 Gres=gpu:4" for i in (1, 2)},
}
FIELDS = (
    "JobID,User,Account,Cluster,Partition,Submit,Eligible,Start,End,Elapsed,Timelimit,NCPUS,"
    "NNodes,ReqCPUS,ReqMem,ReqTRES,AllocTRES,NodeList,Priority,Flags,State,"
    "JobIDRaw,QOS,Reservation,Constraints,SubmitLine"
)
ASSOCIATION_FIELDS = (
    "Cluster,Account,User,Partition,ParentName,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,"
    "GrpTRESMins,GrpTRESRunMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS"
)
RESERVATION_FIELDS = "Name,Start,End,Nodename,Flags,Associations,TRES"
EVENT_FIELDS = "NodeName,TimeStart,TimeEnd,State,Reason"

MAIN = "PartitionName=main Nodes=c[1-4],m[1-2] Default=YES"
GPU = "PartitionName=gpu Nodes=g[1-2]"
SHORT = "PartitionName=short Nodes=c[3-4],g[1-2]"
URGENT = "PartitionName=short Nodes=c[3-4] PriorityTier=2"
FIFO = ("SchedulerType=sched/builtin", "SchedulerParameters=batch_sched_delay=0,sched_interval=1")
BACKFILL = (
    "SchedulerType=sched/backfill",
    "SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1,bf_resolution=1,bf_max_time=30",
)
MULTIFACTOR = (
    "PriorityType=priority/multifactor",
    "PriorityWeightAge=4000",
    "PriorityWeightFairshare=10000",
    "PriorityWeightJobSize=4000",
    "PriorityWeightPartition=2000",
    f"{MAIN} PriorityJobFactor=1",
    f"{GPU} PriorityJobFactor=2",
    f"{SHORT} PriorityJobFactor=4",
)


@dataclass
class Job:
    submit: int
    user: str
    request: str  # options of sbatch, with " : " between the parts of a heterogeneous job
    minutes: int
    seconds: int
    script: str = "sleep {seconds}"
    after: int = -1  # the index of the job that `{after}` stands for in the request
    commands: list[tuple[int, str]] = field(
        default_factory=list
    )  # by seconds after submit; `{id}` is the job


Jobs = list[Job]


def choose_qos(rng: random.Random, jobs: Jobs) -> None:
    for job in jobs:
        job.request += rng.choices(["", " --qos=low", " --qos=high"], [5, 3, 2])[0]


def make_arrays(rng: random.Random, jobs: Jobs) -> None:
    """Merge neighbours into arrays, so that there are as many tasks as there were jobs."""
    rest, jobs[:] = jobs[:], []
    while rest:
        job = rest[0]
        tasks = min(len(rest), rng.choice([1, 1, 1, 3, 4, 6, 8, 12]))
        if tasks > 1:
            throttle = rng.choice(["", "%2", "%3"]) if tasks > 3 else ""
            job.request += f" --array=1-{tasks}{throttle}"
            job.seconds = min(job.seconds, 45)
            job.script = "sleep $(({seconds}+SLURM_ARRAY_TASK_ID%4*3))"
        jobs.append(job)
        del rest[:tasks]


def outlast_limits(rng: random.Random, jobs: Jobs) -> None:
    for job in jobs:
        if rng.random() < 1 / 3:
            job.minutes = 1
            job.seconds = rng.choice([65, 75, 600, 600, 600])  # some may end before Slurm looks


def use_reservation(rng: random.Random, jobs: Jobs) -> None:
    for job in jobs:
        fits = job.request.startswith("-N 1 -c") and int(job.request.rpartition("=")[2][:-1]) <= 16
        if USERS[job.user][0] == "biology" and fits and job.submit < 170 and rng.random() < 0.9:
            job.request += " --reservation=course"
            job.minutes = min(job.minutes, 2)


def hold_back(rng: random.Random, jobs: Jobs) -> None:
    for i, job in enumerate(jobs[10:], 10):
        kind = rng.choices(["afterany", "afterok", "begin", "hold", "cancel", ""], [3, 3, 3, 3, 3, 13])[0]
        delay = rng.randrange(5, 60)
        if kind.startswith("after"):
            job.after = i - rng.randint(1, 10)
            job.request += f" --dependency={kind}:{{after}} --kill-on-invalid-dep=yes"
        elif kind == "begin":
            job.request += f" --begin=now+{delay}"
        elif kind == "hold":
            job.request += " --hold"
            job.commands.append((delay, "scontrol release {id}"))
        elif kind == "cancel":
            job.request += rng.choice(["", "", "", " --begin=now+600"])
            job.commands.append((delay // 3, "scancel --state=PENDING {id}"))


def vary_shapes(rng: random.Random, jobs: Jobs) -> None:
    pick = rng.choice
    for job in jobs:
        small = f"-N 1 -c {pick([2, 4, 8])} --mem=8G"
        shapes = {
            job.request: 30,
            f"{small} --constraint={pick(['a', 'b', 'a&b', 'a|b'])}": 24,
            f"-N 2 --ntasks-per-node=4 --mem=4G --constraint={pick(['a', 'a|b'])}": 4,
            f"-p {pick(['main,gpu', 'gpu,main'])} {small}": 14,
            f"-n {pick([2, 3, 6])} -c {pick([3, 4, 6])} --mem-per-cpu=1G": 7,
            f"-N {pick([2, 3])} -n {pick([5, 10, 20])} --mem-per-cpu=1G": 7,
            f"-p gpu -n {pick([2, 4])} --gpus={pick([1, 2, 2, 6])} --mem=16G": 7,
            f"-N 1 -c {pick([2, 4])} --mem=0": 3,
            f"{small} : {pick(['-p gpu -N 1 -c 4 --gres=gpu:1', '-p main -N 2 -n 8'])} --mem=8G": 5,
        }
        job.request = rng.choices(list(shapes), list(shapes.values()))[0]


@dataclass(frozen=True)
class Case:
    settings: tuple[str, ...]
    accounting: tuple[str, ...] = ()  # arguments of sacctmgr
    vary: Callable[[random.Random, Jobs], None] = lambda _rng, _jobs: None
    commands: tuple[tuple[int, str], ...] = ()  # run by root, in seconds from the start of the workload
    features: dict[str, str] = field(default_factory=dict)
    enforce: str = "associations,limits"
    cores_only: bool = False  # jobs ask for nothing but a number of cores, in one partition
    speed: int = 1  # the controller's clock runs this many times too fast, so jobs look that much longer


QOS = (
    "add qos low Priority=10",
    "add qos high Priority=100",
    "modify qos normal set Priority=40",
    *(f"modify account {name} set QOS=low,normal,high DefaultQOS=normal" for name in ACCOUNTS),
)
BY_QOS = ("PriorityType=priority/multifactor", "PriorityWeightQOS=10000")
RESERVE = "scontrol create ReservationName"

CASES = {
    "cores-fifo": Case((*FIFO, MAIN, GPU), cores_only=True),
    "cores-backfill": Case((*BACKFILL, MAIN, GPU), cores_only=True),
    "fifo": Case((*FIFO, MAIN, GPU)),
    "backfill": Case((*BACKFILL, MAIN, GPU)),
    "default-timers": Case(("SchedulerType=sched/backfill", MAIN, GPU)),
    "multifactor": Case(
        (*BACKFILL, *MULTIFACTOR, "PriorityCalcPeriod=1", "PriorityDecayHalfLife=3", "PriorityMaxAge=4")
    ),
    "hours-backfill": Case(("SchedulerType=sched/backfill", MAIN, GPU), speed=30),
    "hours-multifactor": Case(
        ("SchedulerType=sched/backfill", *MULTIFACTOR, "PriorityDecayHalfLife=90", "PriorityMaxAge=120"),
        speed=30,
    ),
    "limits": Case(
        (*BACKFILL, MAIN, GPU),
        accounting=("modify user ada set MaxJobs=3", "modify account biology set GrpTRES=cpu=48"),
    ),
    "preempt": Case(
        (*BACKFILL, "PreemptType=preempt/partition_prio", "PreemptMode=CANCEL", MAIN, GPU, URGENT)
    ),
    "qos": Case(
        (*BACKFILL, *BY_QOS, MAIN, f"{GPU} QOS=gpus"),
        accounting=(
            *QOS,
            "modify qos low set GrpTRES=cpu=48",
            "modify qos normal set MaxTRESPerUser=cpu=48,gres/gpu=4",
            "modify qos high set MaxJobsPerUser=1",
            # Looser than `high`, and `ada` tighter, to show which limit wins.
            "add qos gpus MaxJobsPerUser=2",
            "modify qos gpus set GrpTRES=gres/gpu=6",
            "modify user ada set MaxJobs=4",
        ),
        vary=choose_qos,
        enforce="associations,limits,qos",
    ),
    "qos-preempt": Case(
        (*BACKFILL, *BY_QOS, "PreemptType=preempt/qos", "PreemptMode=CANCEL", MAIN, GPU),
        accounting=(*QOS, "modify qos high set Preempt=low,normal", "modify qos normal set Preempt=low"),
        vary=choose_qos,
        enforce="associations,limits,qos",
    ),
    "arrays": Case((*BACKFILL, MAIN, GPU), vary=make_arrays),
    "timeouts": Case((*BACKFILL, MAIN, GPU), vary=outlast_limits),
    "requeue": Case(
        (*BACKFILL, "PreemptType=preempt/partition_prio", "PreemptMode=REQUEUE", MAIN, GPU, URGENT)
    ),
    "reservations": Case(
        (*BACKFILL, MAIN, GPU),
        vary=use_reservation,
        commands=(
            (-3, f"{RESERVE}=repair Start=now+153 Duration=1 Nodes=c1,m1,g1 Users=root Flags=MAINT"),
            (-3, f"{RESERVE}=course Start=now+63 Duration=4 Nodes=c4 Accounts=biology"),
        ),
    ),
    "draining": Case(
        (*BACKFILL, MAIN, GPU),
        commands=(
            (40, "scontrol update NodeName=c2 State=DRAIN Reason=disk"),
            (70, "scontrol update NodeName=g1,m1 State=DRAIN Reason=firmware"),
            (100, "scontrol update NodeName=c1 State=DOWN Reason=power"),
            (130, "scontrol update NodeName=c2 State=RESUME"),
            (160, "scontrol update NodeName=g1,m1 State=RESUME"),
            (190, "scontrol update NodeName=c1 State=RESUME"),
        ),
    ),
    "held": Case((*BACKFILL, MAIN, GPU), vary=hold_back),
    "features": Case(
        (*BACKFILL, MAIN, GPU), vary=vary_shapes, features={"c1": "a", "c2": "a,b", "c3": "b", "m2": "a"}
    ),
}


def request(rng: random.Random, case: Case) -> str:
    """Draw the resources of one job."""
    pick = rng.choice
    if case.cores_only:
        return f"-n {pick([1, 1, 2, 2, 4, 4, 8, 8, 12, 16, 24, 48])} --mem-per-cpu=1M"
    shapes = {
        f"-N 1 -c {pick([1, 1, 2, 4, 8])} --mem={pick([1, 4, 8, 16])}G": 36,
        f"-N 1 -c {pick([2, 4])} --mem={pick([48, 64, 100])}G": 9,
        f"-n {pick([8, 12, 20, 32])} --mem-per-cpu={pick([1, 2])}G": 12,
        f"-N {pick([2, 2, 3, 4])} --ntasks-per-node={pick([4, 8])} --mem=8G": 10,
        f"-N {pick([1, 1, 2, 3])} --exclusive --mem=16G": 7,
        f"-p gpu -N 1 -c {pick([2, 4, 8])} --gres=gpu:{pick([1, 1, 1, 2, 4])} --mem={pick([8, 24, 48])}G": 24,
        "-p gpu -N 2 --ntasks-per-node=8 --gres=gpu:2 --mem=32G": 2,
    }
    if any(line.startswith("PartitionName=short") for line in case.settings):
        shapes[f"-p short -N 1 -c {pick([4, 8, 16])} --mem=8G"] = 10
    return rng.choices(list(shapes), list(shapes.values()))[0]


def workload(case: Case, seed: int, count: int, span: int) -> list[Job]:
    rng = random.Random(seed)
    jobs = []
    for submit in sorted(rng.randrange(span) for _ in range(count)):
        user = rng.choices(list(USERS), [rate for _, _, rate in USERS.values()])[0]
        seconds = round(5 * 18 ** rng.random())
        minutes = (seconds + 10) // 60 + rng.choice([1, 1, 1, 2, 4])
        jobs.append(Job(submit, user, request(rng, case), minutes * case.speed, seconds))
    case.vary(rng, jobs)
    return jobs


def slurm_conf(case: Case, home: str, host: str) -> str:
    """The lines that decide the schedule, then those that only make it run."""
    lines = [
        "SelectType=select/cons_tres",
        "SelectTypeParameters=CR_Core_Memory",
        "GresTypes=gpu",
        f"AccountingStorageEnforce={case.enforce}",
        "AccountingStorageTRES=gres/gpu",
        *(
            f"NodeName={name} {size} Sockets=1 ThreadsPerCore=1 CoresPerSocket={size.split()[0][5:]}"
            f" NodeHostname={host} NodeAddr=127.0.0.1 Port={17001 + i}"
            + (f" Features={case.features[name]}" if name in case.features else "")
            for i, (name, size) in enumerate(NODES.items())
        ),
        *case.settings,
        "",
        "ClusterName=oracle",
        f"SlurmctldHost={host}(127.0.0.1)",
        "SlurmUser=root",
        f"AuthInfo=socket={home}/munge.sock",
        "CommunicationParameters=NoInAddrAny,NoCtldInAddrAny",
        "AccountingStorageType=accounting_storage/slurmdbd",
        "AccountingStorageHost=127.0.0.1",
        f"AccountingStoragePass={home}/munge.sock",
        f"StateSaveLocation={home}/state",
        f"SlurmdSpoolDir={home}/%n",
        f"SlurmctldPidFile={home}/controller.pid",
        f"SlurmdPidFile={home}/%n.pid",
        "ProctrackType=proctrack/linuxproc",
        "TaskPlugin=task/none",
        "MpiDefault=none",
        "MailProg=/bin/true",
        "SlurmdParameters=config_overrides",
        "ReturnToService=1",  # a node that was set down stays down
        f"MessageTimeout={30 * case.speed}",
        "SlurmdTimeout=0",
        "MinJobAge=60000",  # keep finished jobs for allocations()
        "BatchStartTimeout=600",
        "KillWait=2",
    ]
    return "\n".join(lines) + "\n"


def run(*command: str, user: int | None = None) -> str:
    done = subprocess.run(
        command, capture_output=True, text=True, user=user, group=user, cwd="/", check=False
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)}: {done.stderr}{done.stdout}")
    return done.stdout


def wait_for(what: str, ready: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(RuntimeError, OSError):
            if ready():
                return
        time.sleep(1)
    raise RuntimeError(f"gave up waiting for {what}")


def listening(port: int) -> bool:
    with socket.create_connection(("127.0.0.1", port)):
        return True


def sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.time()))


@contextlib.contextmanager
def daemon(home: Path, *command: str, **env: str) -> Iterator[None]:
    with (home / f"{command[0]}.log").open("a") as log:
        process = subprocess.Popen(
            command, stdout=log, stderr=log, cwd=home, env=os.environ | env, start_new_session=True
        )
    try:
        yield
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def start_accounting(case: Case, home: Path, host: str, stack: contextlib.ExitStack) -> None:
    run("mungekey", "--create", f"--keyfile={home}/munge.key")
    files = (f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed"))
    stack.enter_context(daemon(home, "munged", "--foreground", f"--socket={home}/munge.sock", *files))
    database = ["--no-defaults", "--user=root", f"--datadir={home}/db"]
    database += ["--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"]
    run("mariadb-install-db", *database, "--skip-test-db", "--auth-root-authentication-method=normal")
    stack.enter_context(
        daemon(home, "mariadbd", *database, "--bind-address=127.0.0.1", f"--socket={home}/db.sock")
    )
    wait_for("MariaDB", lambda: listening(3306))
    (home / "slurmdbd.conf").touch(0o600)
    (home / "slurmdbd.conf").write_text(
        f"AuthInfo=socket={home}/munge.sock\nDbdHost={host}\nDbdAddr=127.0.0.1\nPidFile={home}/dbd.pid\n"
        "SlurmUser=root\nStorageType=accounting_storage/mysql\nStorageHost=127.0.0.1\nStorageUser=root\n"
    )
    stack.enter_context(daemon(home, "slurmdbd", "-D"))
    wait_for("slurmdbd", lambda: listening(6819))
    changes = [
        "add cluster oracle",
        *(f"add account {name} fairshare={shares}" for name, shares in ACCOUNTS.items()),
        *(
            f"add user {name} account={account} fairshare={shares}"
            for name, (account, shares, _) in USERS.items()
        ),
        *(change for change in case.accounting if "gres/" not in change),
    ]
    for change in changes:
        run("sacctmgr", "--immediate", *change.split())


def start_cluster(case: Case, home: Path, stack: contextlib.ExitStack) -> int:
    """Start everything, and return the time at which the controller was started."""
    host = socket.gethostname().split(".")[0]
    home.chmod(0o755)
    run("ip", "link", "set", "lo", "up")
    # With 127.0.0.1 alone, Slurm cannot resolve names.
    run("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
    users = "".join(f"{name}:x:{uid}:{uid}::/:/bin/sh\n" for name, uid in UIDS.items())
    (home / "passwd").write_text("root:x:0:0::/:/bin/sh\n" + users)
    run("mount", "--bind", f"{home}/passwd", "/etc/passwd")
    for name in ("state", *NODES):
        (home / name).mkdir()
    for i in range(4):  # slurmd wants a file for each GPU, and only complains of a plain one
        (home / f"gpu{i}").touch()
    (home / "gres.conf").write_text(f"NodeName=g[1-2] Name=gpu File={home}/gpu[0-3]\n")
    if not run("slurmd", "-V").split()[1].startswith("22."):  # later versions use cgroups unasked
        (home / "cgroup.conf").write_text("CgroupPlugin=disabled\n")
    (home / "slurm.conf").write_text(slurm_conf(case, str(home), host))
    os.environ.update(SLURM_CONF=f"{home}/slurm.conf", TZ="UTC", TMPDIR=str(home), SBATCH_OUTPUT="/dev/null")
    start_accounting(case, home, host, stack)

    # Slurm's timers count from the controller's start, and bf_resolution from the whole minute.
    started = (int(time.time()) // 60 + 1) * 60
    sleep_until(started)
    clock: dict[str, str] = {}
    if case.speed > 1:
        library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))
        clock = {"LD_PRELOAD": str(library), "FAKETIME": f"+0 x{case.speed}"}
    stack.enter_context(daemon(home, "slurmctld", "-D", "-c", **clock))
    wait_for("slurmctld", lambda: listening(6817))
    for name in NODES:
        stack.enter_context(daemon(home, "slurmd", "-D", "-N", name))
    wait_for(
        "idle nodes", lambda: set(run("sinfo", "-hN", "--states=idle", "--format=%N").split()) == set(NODES)
    )
    for change in case.accounting:
        if "gres/" in change:  # the database learns of GPUs from the controller
            run("sacctmgr", "--immediate", *change.split())
    stack.callback(cancel_jobs)
    return started


def queue_is_empty() -> bool:
    return not run("squeue", "--noheader")


def cancel_jobs() -> None:
    with contextlib.suppress(RuntimeError):
        run("scancel", "--name=wrap")
        wait_for("jobs to be cancelled", queue_is_empty, 30)


def stamp(moment: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(moment))


def priorities() -> str:
    """Fair share and the waiting jobs' priority factors, as of the last recalculation."""
    shares = run(
        "sshare", "--all", "--parsable2", "--format=Account,User,RawShares,RawUsage,LevelFS,FairShare"
    )
    factors = run("sprio", "--format=%i|%r|%Y|%A|%F|%J|%P")
    return f"# {stamp(time.time())}\n{shares}{factors}"


def allocations() -> str:
    """The cores that each job had on each node, which sacct does not keep."""
    lines = ["JobID|NodeList|CPU_IDs|Mem\n"]
    for job in run("scontrol", "--details", "--oneliner", "show", "job").splitlines():
        number = job.split()[0].removeprefix("JobId=")
        for part in re.findall(r" Nodes=(\S+) CPU_IDs=(\S+) Mem=(\d+)", job):
            lines.append("|".join((number, *part)) + "\n")
    return "".join(lines)


def submit(job: Job, after: str) -> str:
    """Submit a job and return its id."""
    options = job.request.format(after=after).replace(" : ", f" --time={job.minutes} : ").split()
    script = job.script.format(seconds=job.seconds)
    return run("sbatch", *options, f"--time={job.minutes}", f"--wrap={script}", user=UIDS[job.user]).split()[
        -1
    ]


def play(case: Case, jobs: Jobs, started: int) -> dict[str, str]:
    """Submit the jobs and run the commands, each at its time. Return the files that only this can fill."""
    origin = max(started + 20, int(time.time()) + 4)
    steps = [(at, -1, command) for at, command in case.commands]
    for i, job in enumerate(jobs):
        steps += [(job.submit, i, ""), *((job.submit + delay, i, command) for delay, command in job.commands)]
    ids = {-1: ""}
    snapshots: list[str] = []
    done = ["Time|Command\n"]
    for at, i, command in sorted(steps):
        sleep_until(origin + at + 0.1)
        if command:
            line = command.format(id=ids[i])
            done.append(f"{stamp(time.time())}|{line}\n")
            try:
                run(*line.split())
            except RuntimeError as error:  # a job to be cancelled may have ended
                print(error, file=sys.stderr)
        else:
            ids[i] = submit(jobs[i], ids[jobs[i].after])
        if case is CASES["multifactor"] and time.time() > started + 60 * len(snapshots) + 70:
            snapshots.append(priorities())
    return {"priorities.txt": "".join(snapshots), "commands.txt": "".join(done)}


def accounting_tables(case: Case, started: int) -> dict[str, str]:
    show = ("sacctmgr", "-P", "show")
    period = (f"Start={stamp(started)}", "End=now+30days")
    return {
        "associations.txt": run(*show, "associations", f"format={ASSOCIATION_FIELDS}"),
        "qos.txt": run(*show, "qos") if "qos" in case.enforce else "",
        "reservations.txt": run(*show, "reservations", *period, f"format={RESERVATION_FIELDS}"),
        "events.txt": run(*show, "events", "Event=Node", *period, f"format={EVENT_FIELDS}"),
    }


def record(case: Case, jobs: Jobs, home: Path, folder: Path) -> None:
    with contextlib.ExitStack() as stack:
        started = start_cluster(case, home, stack)
        accounting_tables(case, started)  # fail now rather than after the run
        files = play(case, jobs, started)
        wait_for("the queue to drain", queue_is_empty, 1200)

        period = ("--starttime=now-1days", "--endtime=now+30days")
        sacct = (
            "sacct",
            "--allusers",
            "--allocations",
            "--duplicates",
            "--parsable2",
            *period,
            f"--format={FIELDS}",
        )
        wait_for("the last records", lambda: not re.search(r"\|(PENDING|RUNNING)\|", run(*sacct)))
        time.sleep(10)  # the controller sends its records in batches
        folder.mkdir(parents=True, exist_ok=True)
        header = f"# {run('sinfo', '--version').strip()}, controller started at {stamp(started)}\n"
        (folder / "slurm.conf").write_text(header + slurm_conf(case, "/cluster", "localhost"))
        (folder / "sacct.txt").write_text(run(*sacct))
        (folder / "allocations.txt").write_text(allocations())
        for name, text in (files | accounting_tables(case, started)).items():
            if text.count("\n") > 1:
                (folder / name).write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("case", choices=CASES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=120)
    parser.add_argument("--span", type=int, default=210, help="seconds over which jobs arrive")
    parser.add_argument("--logs", type=Path, help="a folder in which to keep the daemons' logs")
    args = parser.parse_args()
    if os.environ.get("RECORD_PID") != str(os.getpid()):
        os.environ["RECORD_PID"] = str(os.getpid())
        os.execvp("unshare", ["unshare", "--net", "--mount", sys.executable, *sys.argv])
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    case = CASES[args.case]
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        try:
            record(case, workload(case, args.seed, args.jobs, args.span), home, args.folder)
        finally:
            if args.logs:
                args.logs.mkdir(parents=True, exist_ok=True)
                for log in home.glob("*.log"):
                    (args.logs / log.name).write_bytes(log.read_bytes())


if __name__ == "__main__":
    main()
