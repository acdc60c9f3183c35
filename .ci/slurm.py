"""Test `capsrepro replicate --slurm` against a real one-node Slurm, started here on 127.0.0.1.

It needs root, and Debian's packages slurmctld, slurmd, slurm-client and munge.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from capsrepro.records import load_records

CONFIGURATION = """
ClusterName=capsrepro
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser=root
AuthInfo=socket={home}/munge.sock,cred_expire=10
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
KillWait=2
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16384
PartitionName=main Nodes=ALL Default=YES
"""
REPLICATE = ["replicate", "--only", "mnist/capsnet-3-recon", "--seeds", "0", "1", "--steps", "30"]
ON_SLURM = ["--slurm", "--partition", "main", "--cpus", "1", "--time-limit", "30"]


def run(*command: str) -> str:
    """What `command` prints. If it fails, so does the test."""
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}"
    return done.stdout


def wait(what: str, ready: Callable[[], object]) -> None:
    """Wait for `ready()`, for 15 minutes at most."""
    print(f"Waiting until {what}.", flush=True)
    deadline = time.monotonic() + 900
    while not ready():
        assert time.monotonic() < deadline, f"Gave up waiting until {what}."
        time.sleep(0.5)


def free_ports() -> list[int]:
    """Two ports that nothing uses, so that another Slurm on this machine is left alone."""
    address = "127.0.0.1", 0
    with socket.create_server(address) as first, socket.create_server(address) as second:
        return [server.getsockname()[1] for server in (first, second)]


@contextmanager
def private_slurm(home: Path) -> Iterator[None]:
    """Run the three daemons in `home`, and point Slurm's commands at them."""
    (home / "slurm.conf").write_text(CONFIGURATION.format(home=home, ports=free_ports()))
    os.environ["SLURM_CONF"] = str(home / "slurm.conf")
    for name in "state", "spool":
        (home / name).mkdir()
    run("mungekey", "--create", f"--keyfile={home}/munge.key")
    files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed")]
    munged = ["munged", "--foreground", "--force", f"--socket={home}/munge.sock", *files]
    with ExitStack() as stack, (home / "daemons.log").open("w") as log:
        for command in munged, ["slurmctld", "-D"], ["slurmd", "-D", "-N", "localhost"]:
            daemon = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
            stack.callback(daemon.terminate)
            if command is munged:
                wait("munge listens", (home / "munge.sock").exists)
        wait("the node is idle", lambda: "idle" in run("sinfo", "--noheader", "--format=%T"))
        stack.callback(wait, "no job is left", queue_is_empty)
        stack.callback(run, "scancel", "--me")
        yield


def queue_is_empty() -> bool:
    """Whether every job has ended."""
    return not run("squeue", "--noheader")


def replicate(out: Path, *options: str) -> str:
    """Run the command under test."""
    command = str(Path(sys.executable).with_name("capsrepro"))
    return run(command, *REPLICATE, "--out", str(out), *options)


def train_on_slurm(out: Path) -> None:
    """Stop both jobs. Submit again, and cancel one and requeue the other. Then let them finish."""
    assert replicate(out, *ON_SLURM, "--max-minutes", "0").count("submitted as job") == 2
    wait("both jobs have saved and stopped", queue_is_empty)
    assert len(list(out.glob("checkpoints/*.safetensors"))) == 2 and not load_records(out)

    assert replicate(out, *ON_SLURM).count("submitted as job") == 2
    cancelled, requeued = (path.read_text() for path in sorted(out.glob("slurm/*.job")))
    logs = [out / f"slurm/{job}_0_log.err" for job in (cancelled, requeued)]
    wait("both train", lambda: all(log.exists() and b"step" in log.read_bytes() for log in logs))
    run("scancel", cancelled)
    run("scancel", "--signal=USR2", requeued)  # what Slurm sends just before the time limit

    text = replicate(out, *ON_SLURM)
    assert "seed 0: submitted as job" in text, text
    assert f"seed 1: already in the queue as job {requeued}" in text, text
    wait("both have finished", queue_is_empty)
    assert "Requeued job" in logs[1].with_suffix(".out").read_text()
    assert sum(log.read_text().count("(resumed") for log in out.glob("slurm/*.out")) == 2
    assert "table1.csv" in replicate(out, *ON_SLURM)


def results(out: Path) -> list[object]:
    """All that the records in `out` measured, but for the times."""
    return [
        (record.run, record.predictions_crc32, record.bits, [p["loss"] for p in record.curve])
        for record in load_records(out)
    ]


if __name__ == "__main__":
    if os.geteuid() or not all(map(shutil.which, ["munged", "slurmctld", "slurmd", "sbatch"])):
        sys.exit("This test needs root, and: apt install slurmctld slurmd slurm-client munge")
    with tempfile.TemporaryDirectory() as scratch:
        cluster, local = Path(scratch, "on a cluster"), Path(scratch, "local")
        with private_slurm(Path(scratch)):
            train_on_slurm(cluster)
        print("Training the same runs without Slurm.", flush=True)
        os.environ["OMP_NUM_THREADS"] = "1"
        replicate(local, "--device", "cpu")
        assert len(results(local)) == 2 and results(cluster) == results(local)
    print("The stopped, cancelled and requeued jobs ended exactly as the local runs.")
