"""Column means and variances of a table too large for any worker: python examples/dask_chunks.py

Dask places the chunks and moves the results. lmmc does the arithmetic on each.
"""

import numpy as np
from dask.delayed import delayed
from dask.distributed import Client, LocalCluster

import lmmc

COLUMNS = 64
CHUNK_ROWS = 65_536  # 16 MB of float32
CHUNKS = 48
WORKER_MEMORY = 400_000_000


def read_chunk(number: int) -> lmmc.Tensor:
    """Stands for reading part of a data set, such as `lmmc.load(path, mmap=True)[start:stop]`."""
    values = np.random.default_rng(number).random((CHUNK_ROWS, COLUMNS), np.float32)
    return lmmc.from_numpy(values).mul_(lmmc.arange(1, COLUMNS + 1))


def moments(chunk: lmmc.Tensor) -> lmmc.Tensor:
    """For each column: the count, the sum, and the sum of squares."""
    result = lmmc.empty(3, COLUMNS, dtype=lmmc.float64)
    result[0] = len(chunk)
    chunk.sum(0, out=result[1])
    (chunk * chunk).sum(0, out=result[2])
    return result


def mean_and_variance(client: Client, chunks: int = CHUNKS) -> tuple[lmmc.Tensor, lmmc.Tensor]:
    parts = [delayed(moments)(delayed(read_chunk)(number)) for number in range(chunks)]
    count, total, squares = client.compute(delayed(sum)(parts)).result()
    mean = total / count
    return mean, squares / count - mean * mean


def start_cluster() -> LocalCluster:
    return LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        memory_limit=WORKER_MEMORY,
        host="127.0.0.1",
        dashboard_address=None,
    )


if __name__ == "__main__":
    with start_cluster() as cluster, Client(cluster) as client:
        mean, variance = mean_and_variance(client)
        threads = list(client.run(lmmc.get_num_threads).values())
    size = CHUNKS * CHUNK_ROWS * COLUMNS * 4
    print(f"{size / 1e6:.0f} MB on workers of {WORKER_MEMORY / 1e6:.0f} MB, lmmc threads {threads}")
    print(f"mean {mean[:4]}\nvariance {variance[:4]}")
