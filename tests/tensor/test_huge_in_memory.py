"""Each family of kernel on more than 2^32 real elements. These need 9 GB, and run with --huge."""

import pickle

import numpy as np
import pytest

import lmmc

ROWS, COLUMNS = 65_537, 65_539
COUNT = ROWS * COLUMNS
# The elements that are not 1. An index that wrapped at 31 or 32 bits would find a 1 in their place.
MARKS = {5: 2, 2**31 + 7: 3, 2**32 + 11: 0, COUNT - 2: 9}
TOTAL = COUNT + sum(MARKS.values()) - len(MARKS)


@pytest.fixture(scope="module")
def array(request):
    if not request.config.getoption("--huge"):
        pytest.skip("needs --huge")
    array = np.ones(COUNT, "uint8")
    array[list(MARKS)] = list(MARKS.values())
    return array


@pytest.fixture
def x(array):
    return lmmc.from_numpy(array)


def assert_marked(result, usual, marks):
    """By NumPy's count, a piece at a time."""
    found = result.numpy().reshape(-1)
    assert {place: found[place] for place in marks} == marks
    pieces = np.array_split(found, 4096)
    others = sum(np.count_nonzero(piece != usual) for piece in pieces)
    assert others == sum(value != usual for value in marks.values())


def moved(to):
    return {to(place): value for place, value in MARKS.items()}


def changed(by):
    return {place: by(value) for place, value in MARKS.items()}


def transposed(place):
    return place % COLUMNS * ROWS + place // COLUMNS


# For each op, its usual result, and the others by their place.
WHOLE_RESULTS = {
    "fill": (lambda x: lmmc.full_like(x, 7), 7, {}),
    "add": (lambda x: x + x, 2, changed(lambda value: 2 * value)),
    "broadcast": (lambda x: x.view(ROWS, -1) * x[:ROWS, None].clamp(1, 1), 1, MARKS),
    "compare": (lambda x: x > 1, False, changed(lambda value: value > 1)),
    "cast": (lambda x: x.bool(), True, changed(bool)),
    "where": (lambda x: lmmc.where(x.view(lmmc.bool), x, 5), 1, changed(lambda value: value or 5)),
    "flip": (lambda x: x.flip(0), 1, moved(lambda place: COUNT - 1 - place)),
    "roll": (lambda x: x.roll(1), 1, moved(lambda place: place + 1)),
    "cat": (lambda x: lmmc.cat([x[:3], x]), 1, moved(lambda place: place + 3)),
    "transpose": (lambda x: x.view(ROWS, -1).T.contiguous(), 1, moved(transposed)),
    "rows": (lambda x: x.view(ROWS, -1)[lmmc.arange(ROWS)], 1, MARKS),
    "columns": (lambda x: x.view(ROWS, -1).index_select(1, lmmc.arange(COLUMNS)), 1, MARKS),
    "gather": (
        lambda x: x.view(ROWS, -1).gather(1, lmmc.arange(COLUMNS).expand(ROWS, -1)),
        1,
        MARKS,
    ),
    "mask": (
        lambda x: x[x.view(lmmc.bool)],
        1,
        {5: 2, 2**31 + 7: 3, COUNT - 3: 9},
    ),
    "masked_fill": (lambda x: x.masked_fill(x.view(lmmc.bool), 4), 4, {2**32 + 11: 0}),
    "compiled": (lmmc.compile(lambda x: (x + 1) * x), 2, changed(lambda value: value**2 + value)),
}


@pytest.mark.parametrize("name", WHOLE_RESULTS)
def test_a_result_as_large(x, name):
    op, usual, marks = WHOLE_RESULTS[name]
    assert_marked(op(x), usual, marks)


def test_reductions(x):
    assert x.sum().item() == TOTAL
    assert x.count_nonzero().item() == COUNT - 1
    assert x.mean(dtype=lmmc.float64).item() == pytest.approx(TOTAL / COUNT, rel=1e-14)
    assert (x.max().item(), x.argmax().item()) == (9, COUNT - 2)
    assert x.argmin().item() == 2**32 + 11
    assert not x.all()
    assert x[:-3].bincount().tolist() == [1, COUNT - 6, 1, 1]


@pytest.mark.parametrize("axis", [0, 1])
def test_reductions_along_an_axis(x, axis):
    matrix = x.view(ROWS, COLUMNS)
    sums = np.full(matrix.shape[1 - axis], matrix.shape[axis])
    for place, value in MARKS.items():
        sums[divmod(place, COLUMNS)[1 - axis]] += value - 1
    assert matrix.sum(axis).tolist() == sums.tolist()
    last = divmod(COUNT - 2, COLUMNS)
    assert matrix.argmax(axis)[last[1 - axis]] == last[axis]


def test_a_scan(x):
    sums = x.cumsum(0, dtype=lmmc.uint8)
    for place in [*MARKS, 2**32, COUNT - 1]:
        extra = sum(value - 1 for mark, value in MARKS.items() if mark <= place)
        assert sums[place] == (place + 1 + extra) % 256


def test_finding_and_writing_by_a_mask(x):
    mask = x != 1
    assert mask.nonzero().flatten().tolist() == list(MARKS)
    assert x[mask].tolist() == list(MARKS.values())
    x[mask] = x[mask] + 1
    try:
        assert [x.item(place) - 1 for place in MARKS] == list(MARKS.values())
    finally:
        x[list(MARKS)] = lmmc.tensor(list(MARKS.values()), dtype=lmmc.uint8)


def test_a_search(array):
    steps = lmmc.zeros(COUNT, dtype=lmmc.uint8)
    steps[2**32 + 1 :] = 1
    assert lmmc.searchsorted(steps, steps[-1:]).item() == 2**32 + 1


def test_exchange(x, array):
    assert memoryview(x).nbytes == np.from_dlpack(x).size == len(lmmc.from_dlpack(array)) == COUNT
    assert lmmc.frombuffer(x, dtype=lmmc.uint8, offset=COUNT - 2).tolist() == [9, 1]
    buffers = []
    pickled = pickle.dumps(x, 5, buffer_callback=buffers.append)
    assert_marked(pickle.loads(pickled, buffers=buffers), 1, MARKS)


@pytest.mark.parametrize("suffix", ["safetensors", "npy", "npz"])
def test_files(x, suffix, tmp_path):
    path = tmp_path / f"huge.{suffix}"
    try:
        lmmc.save(x if suffix == "npy" else {"x": x}, path)
        loaded = lmmc.load(path)
        assert_marked(loaded if suffix == "npy" else loaded["x"], 1, MARKS)
    finally:
        path.unlink(missing_ok=True)
