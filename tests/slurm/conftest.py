"""A real SLURM of one node, in a network namespace that has only loopback. It needs root, and Debian's packages."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

CONFIG = Path("/etc/slurm")  # Snakemake's plugin strips SLURM_CONF, so it can't be elsewhere


def settings(home):
    host, munge = socket.gethostname().split(".")[0], f"{home}/munge.socket"
    shared = f"SlurmUser=root AuthType=auth/munge AuthInfo=socket={munge}"
    controller = f"""{shared} ClusterName=test SlurmctldHost={host}(127.0.0.1) SlurmdUser=root MpiDefault=none
        ProctrackType=proctrack/linuxproc TaskPlugin=task/none JobAcctGatherType=jobacct_gather/none ReturnToService=2
        SelectType=select/cons_tres SelectTypeParameters=CR_Core_Memory SchedulerParameters=batch_sched_delay=0
        AccountingStorageType=accounting_storage/slurmdbd AccountingStorageHost=127.0.0.1 AccountingStoragePass={munge}
        StateSaveLocation={home} SlurmdSpoolDir={home}/spool SlurmctldPidFile={home}/c.pid SlurmdPidFile={home}/d.pid"""
    database = f"""{shared} DbdHost=localhost DbdAddr=127.0.0.1 PidFile={home}/dbd.pid StorageHost=127.0.0.1
        StorageType=accounting_storage/mysql StorageUser=slurm StoragePass=slurm StorageLoc=slurm_acct_db"""
    node = [f"NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000", "PartitionName=all Nodes=ALL Default=YES"]
    return {
        "slurm.conf": controller.split() + node,
        "slurmdbd.conf": database.split(),
        "cgroup.conf": ["CgroupPlugin=cgroup/v1"],
    }


@pytest.fixture(scope="session")
def cluster():
    """The words to put before a command, so that it runs where the cluster can be reached."""
    assert os.geteuid() == 0, "this test needs root"
    assert not list(CONFIG.glob("[sc]*.conf")), f"{CONFIG} configures a cluster, which this test must not touch"
    name = f"signmine-{secrets.token_hex(4)}"
    enter = ["nsenter", f"--net=/run/netns/{name}"]  # under `ip netns exec`, slurmd finds no cgroups

    def call(*command):
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def start(*command, ready):
        log = stack.enter_context((home / f"{command[0]}.log").open("w"))
        daemon = stack.enter_context(subprocess.Popen([*enter, *command], stdout=log, stderr=log))
        stack.callback(daemon.terminate)
        for _ in range(150):
            if subprocess.run([*enter, "sh", "-c", ready], capture_output=True).returncode == 0:
                return
            time.sleep(0.2)
        pytest.fail(f"{command[0]} did not start:\n{Path(log.name).read_text()[-2000:]}")

    with ExitStack() as stack:
        home = Path(tempfile.mkdtemp(prefix="slurm"))  # a socket's path must be short
        stack.callback(shutil.rmtree, home)
        call("ip", "netns", "add", name)
        stack.callback(call, "ip", "netns", "delete", name)
        call("ip", "-n", name, "link", "set", "lo", "up")
        call("ip", "-n", name, "addr", "add", "127.0.0.2/8", "dev", "lo")  # else slurmdbd dies in getaddrinfo
        for file, lines in settings(home).items():
            stack.callback((CONFIG / file).unlink)
            (CONFIG / file).write_text("\n".join([*lines, ""]))
        (CONFIG / "slurmdbd.conf").chmod(0o600)
        (home / "key").write_bytes(secrets.token_bytes(64))
        (home / "key").chmod(0o600)
        (home / "data").mkdir()
        (home / "init.sql").write_text("CREATE DATABASE slurm_acct_db;\n")
        places = [f"--{key}={home}/munge.{key}" for key in ("socket", "pid-file", "seed-file")]
        start("munged", "-F", "--force", f"--key-file={home}/key", *places, ready=f"munge -n -S {home}/munge.socket")
        store = [f"--datadir={home}/data", f"--socket={home}/db.socket", f"--init-file={home}/init.sql"]
        start("mariadbd", "--no-defaults", "--user=root", "--skip-grant-tables", *store, ready="ss -ltn | grep :3306")
        start("slurmdbd", "-D", ready="ss -ltn | grep :6819")
        start("slurmctld", "-D", ready="ss -ltn | grep :6817")
        start("slurmd", "-D", ready="sinfo -h -o %T | grep -x idle")
        yield enter
