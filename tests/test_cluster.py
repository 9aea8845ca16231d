"""The tools on a real Dask scheduler, with two worker processes on this machine."""

import os
import signal
import socket

import pandas as pd
import pytest
from distributed import Client, LocalCluster

import lcdash
from lcdash import cluster as clusters
from lcdash.cluster import pool_for
from lcdash.tools import TOOLS
from lcdash.work import checkpoint, finish, in_order

from .test_fitting import PAPER, cohort
from .test_jobs import eventually
from .test_simulate import cli


def local_cluster(workers, **more):
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    return LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", **quiet, **more)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as started:
        yield started


@pytest.mark.parametrize(
    ("tool", "options"),
    [("sweep", {"y": "k", "steps": 8}), ("power", {"max_n": 10}), ("fit", {"free": "alpha,eta"})],
)
def test_results_equal_those_on_threads(cluster, tool, options):
    pools = (None, pool_for(cluster.scheduler_address))
    frames = [
        finish(TOOLS[tool].start(PAPER, options, pool, cohort(4))).to_frame() for pool in pools
    ]
    pd.testing.assert_frame_equal(*frames, check_exact=True)


def test_the_command_takes_a_scheduler(cluster):
    arguments = ["search", "reinstatement", "--shocks", 2, "--within", 9]
    with Client(cluster) as client:
        before = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
        assert (
            cli(*arguments, "--scheduler", cluster.scheduler_address).stdout
            == cli(*arguments).stdout
        )
        assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > before


def test_a_search_survives_the_loss_of_a_worker(cluster):
    options = {"shocks": 5, "minimize": "Test"}
    with Client(cluster) as client:
        victim = next(iter(client.run(os.getpid).values()))
    work = TOOLS["search"].start(PAPER, options, pool_for(cluster.scheduler_address))
    assert next(work).done < 0.2
    os.kill(victim, signal.SIGKILL)
    pd.testing.assert_frame_equal(
        finish(work).to_frame(), lcdash.search(PAPER, **options).to_frame(), check_exact=True
    )


def test_a_job_fails_with_its_scheduler_and_the_next_finds_a_new_one(monkeypatch):
    monkeypatch.setattr(clusters, "WAIT_FOR_WORKERS_S", 2)
    with socket.create_server(("127.0.0.1", 0)) as free:
        options = {"scheduler_port": free.getsockname()[1], "processes": False, "protocol": "tcp"}
    with local_cluster(1, **options) as first:
        pool = pool_for(first.scheduler_address)
        results = in_order(pool, pow, ((number, 2) for number in range(1000)))
        assert next(results) == 0
    with pytest.raises(lcdash.InputError, match="scheduler"):
        list(results)
    with local_cluster(0, **options) as second:
        with pytest.raises(lcdash.InputError, match="no workers"):
            list(in_order(pool, pow, [(3, 2)]))
        second.scale(1)
        assert list(in_order(pool, pow, [(3, 2)])) == [9]


def test_a_batch_on_a_worker_ends_when_its_job_does(cluster):
    def endless(number):
        while number:
            checkpoint()

    with Client(cluster) as client:

        def busy():
            return sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

        results = in_order(pool_for(cluster.scheduler_address), endless, [(0,), (1,)])
        next(results)
        assert eventually(busy)
        results.close()
        assert eventually(lambda: not busy())
