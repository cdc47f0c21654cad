import os
import pickle
import signal
import threading
import time

import pytest
from distributed import Client
from lifeloom import Pattern, census


def test_parts_add_up_and_samples_leave_their_objects():
    whole = census(3000, seed="a_")
    assert census(range(1234, 3000), seed="a_", threads=1) + census(1234, seed="a_") == whole
    assert pickle.loads(pickle.dumps(whole)) == whole
    rarest = list(whole.counts)[-1]
    assert rarest in [found["apgcode"] for found in Pattern(whole.samples[rarest][0]).identify()["objects"]]
    with pytest.raises(ValueError, match="both censuses have counted the soup a_0"):
        whole + whole


def test_a_cluster_that_loses_a_worker_counts_the_same():
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        killed = []

        def kill_a_busy_worker():
            while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
                time.sleep(0.01)
            os.kill(client.run(os.getpid, workers=busy[:1])[busy[0]], signal.SIGKILL)
            killed.append(busy[0])

        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        counted = census(120_000, seed="a_", client=client)
        assert killed
    assert counted == census(120_000, seed="a_")
