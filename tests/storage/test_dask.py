"""The Dask example, on a real cluster of worker processes."""

import os
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import lmmc

pytestmark = pytest.mark.peers


@pytest.fixture(scope="module")
def example():
    path = Path(__file__).parents[2] / "examples/dask_chunks.py"
    return SimpleNamespace(**runpy.run_path(str(path)))


@pytest.fixture(scope="module")
def client(example):
    with example.start_cluster() as cluster, example.Client(cluster) as client:
        yield client


def test_a_table_larger_than_a_worker_is_reduced(example, client):
    assert example.CHUNKS * example.CHUNK_ROWS * example.COLUMNS * 4 > 2 * example.WORKER_MEMORY
    workers = client.run(os.getpid)
    mean, variance = example.mean_and_variance(client)
    assert client.run(os.getpid) == workers  # none was killed for its memory

    moments = np.zeros((2, example.COLUMNS))
    scale = np.arange(1, example.COLUMNS + 1, dtype=np.float32)
    for number in range(example.CHUNKS):
        shape = (example.CHUNK_ROWS, example.COLUMNS)
        chunk = (np.random.default_rng(number).random(shape, np.float32) * scale).astype(float)
        moments += [chunk.mean(0), (chunk * chunk).mean(0)]
    moments /= example.CHUNKS
    np.testing.assert_allclose(mean.numpy(), moments[0], rtol=1e-12)
    np.testing.assert_allclose(variance.numpy(), moments[1] - moments[0] ** 2, rtol=1e-7)


def test_tensors_cross_between_workers_as_raw_buffers(client):
    from distributed.protocol import serialize

    tensor = lmmc.arange(1_000_000).bfloat16()
    _, (stream, buffer) = serialize(tensor)
    assert len(stream) < 200
    assert lmmc.frombuffer(buffer, dtype=lmmc.uint8).data_ptr() == tensor.data_ptr()

    first, second = client.nthreads()
    made = client.submit(lambda: lmmc.arange(1_000_000).view(1000, 1000).T, workers=[first])
    used = client.submit(lambda t: (t.stride(), t.add_(1).sum().item()), made, workers=[second])
    assert used.result() == ((1, 1000), 500_000_500_000)


def test_workers_thread_limits_are_respected(client):
    assert list(client.run(lambda: lmmc.get_num_threads()).values()) == [1, 1]
