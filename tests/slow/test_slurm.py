"""The scripts of examples/slurm on a real one-node Slurm, in a network namespace that has only loopback."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=all Nodes=node Default=YES State=UP
"""


def wait_until(is_ready, seconds=180):
    deadline = time.monotonic() + seconds
    while not is_ready():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.3)


class Cluster:
    def __init__(self, root, folder, stack):
        self.folder, self.stack, self.enter = folder, stack, []
        path = f"{root}/build/bin:{os.environ['PATH']}:/usr/sbin"
        self.environment = {**os.environ, "PATH": path, "SLURM_CONF": str(folder / "slurm.conf"), "no_proxy": "*"}
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder))
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))

        # Slurm resolves no address on a machine that has only 127.0.0.1.
        setup = "hostname localhost && ip link set lo up && ip address add 127.0.0.2/8 dev lo"
        holder = self.start("unshare", "--net", "--uts", "sh", "-c", f"{setup} && touch up && exec sleep 3600")
        wait_until((folder / "up").exists, 20)
        self.enter = ["nsenter", f"--target={holder.pid}", "--net", "--uts"]
        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        self.start("munged", "--foreground", *(f"--{flag}={folder}/munge.{end}" for flag, end in files.items()))
        wait_until((folder / "munge.socket").exists, 20)
        self.start("slurmctld", "-D")
        self.start("slurmd", "-D", "-N", "node")
        wait_until(lambda: self.run("sinfo", "--noheader", "--format=%t").strip() == "idle", 60)

    def start(self, *command):
        log = self.stack.enter_context((self.folder / f"{Path(command[0]).name}.log").open("a"))
        process = subprocess.Popen(
            [*self.enter, *command], env=self.environment, cwd=self.folder, stdout=log, stderr=log
        )
        self.stack.callback(process.wait)
        self.stack.callback(process.terminate)
        return process

    def run(self, *command, cwd=None):
        result = subprocess.run(
            [*self.enter, *map(str, command)], env=self.environment, cwd=cwd, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    def finish_jobs(self):
        wait_until(lambda: not self.run("squeue", "--noheader"))


@pytest.fixture(scope="module")
def cluster(root):
    if os.geteuid() != 0 or subprocess.run(["unshare", "--net", "--uts", "true"]).returncode != 0:
        pytest.skip("SKIPPED: a private Slurm needs root and a network namespace")
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        # munged insists that everyone can reach its socket.
        Path(name).chmod(0o755)
        yield Cluster(root, Path(name), stack)


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


RECIPE = ["contexts", "--categories", "bear,zebra,dog", "--per-category", "2"]


def test_a_job_array_gives_the_bytes_of_one_run_even_after_a_failure(cluster, root, shared, stimforge, tmp_path):
    flags = [*RECIPE, "--annotations", shared / "coco/instances.json", "--images", shared / "coco/images"]
    stimforge("generate", *flags, "--out", tmp_path / "whole")
    submit = [root / "examples/slurm/submit.sh", 4, "my set", *flags]

    obstacle = tmp_path / "my set.shards/2/notes.txt"
    obstacle.parent.mkdir(parents=True)
    obstacle.touch()
    cluster.run(*submit, cwd=tmp_path)
    cluster.finish_jobs()
    assert (tmp_path / "my set.shards/3/manifest.csv").exists()
    assert not (tmp_path / "my set").exists()

    obstacle.unlink()
    cluster.run(*submit, cwd=tmp_path)
    cluster.finish_jobs()
    assert files_of(tmp_path / "my set") == files_of(tmp_path / "whole")


def test_jobs_need_no_network_after_a_download(cluster, root, shared, stimforge, tmp_path):
    annotations = json.loads((shared / "coco/instances.json").read_text())
    for image in annotations["images"]:
        image["coco_url"] = f"http://127.0.0.1:8000/{image['file_name']}"
    (tmp_path / "instances.json").write_text(json.dumps(annotations))
    flags = [*RECIPE, "--annotations", tmp_path / "instances.json"]
    stimforge("generate", *flags, "--images", shared / "coco/images", "--out", tmp_path / "whole")

    server = cluster.start(sys.executable, "-m", "http.server", "--bind=127.0.0.1", f"--directory={shared}/coco/images")
    wait_until(lambda: ":8000" in cluster.run("ss", "--listening", "--tcp", "--numeric"), 20)
    cluster.run("scontrol", "update", "PartitionName=all", "State=DOWN")
    cluster.run(root / "examples/slurm/download_first.sh", 2, "set", *flags, "--images", "cache", cwd=tmp_path)
    server.terminate()
    server.wait()
    cluster.run("scontrol", "update", "PartitionName=all", "State=UP")
    cluster.finish_jobs()
    assert files_of(tmp_path / "set") == files_of(tmp_path / "whole")
    assert len(files_of(tmp_path / "cache")) < len(annotations["images"]) / 2
