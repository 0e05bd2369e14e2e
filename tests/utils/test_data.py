"""Data sets, samplers, collation, and loading in one process."""

import collections
import itertools

import numpy as np
import pytest

import lmmc
from lmmc.utils import data

Pair = collections.namedtuple("Pair", "a b")


class Stream(data.IterableDataset):
    def __init__(self, count):
        self.count = count

    def __iter__(self):
        return iter(range(self.count))

    def __len__(self):
        return self.count


def described(value):
    if isinstance(value, dict):
        return type(value), {key: described(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value), [described(item) for item in value]
    if type(value).__name__ == "Tensor":
        return str(value.dtype).partition(".")[2], value.tolist()
    return repr(value)


def sample(library, i):
    numbers = i, i / 3, i > 0, np.float32(i), np.bool_(i), np.full((2, 1), i, "int16")
    return collections.OrderedDict(x=library.full((2,), i), y=Pair(numbers, [f"s{i}", b"b"]))


def test_collation_is_pytorchs(torch):
    ours, theirs = (
        described([
            library.utils.data.default_collate([sample(library, i) for i in range(3)]),
            library.utils.data.default_convert([sample(library, 1), np.array(["a"]), None]),
        ])
        for library in (lmmc, torch)
    )  # fmt: skip
    assert ours == theirs


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        ([[1], [1, 2]], "equal numbers of parts"),
        ([{"a": 1}, {"b": 1}], "same keys"),
        ([None], "not NoneType"),
        ([np.array(["a"])], "not numpy.ndarray"),
        ([], "at least one"),
    ],
)
def test_what_cannot_be_collated(batch, message):
    with pytest.raises(lmmc.Error, match=f"^default_collate: .*{message}"):
        data.default_collate(batch)


def test_joining_data_sets():
    joined = data.ConcatDataset(["ab", "", "cde"]) + "f"
    assert "".join(joined) == "abcdef" and joined[-2] == "e"
    assert list(data.StackDataset("ab", [1, 2])) == [("a", 1), ("b", 2)]
    assert data.StackDataset(x="ab", y=[1, 2])[1] == {"x": "b", "y": 2}
    chain = data.ChainDataset(Stream(n) for n in (2, 1)) + Stream(1)
    assert list(chain) == list(chain) == [0, 1, 0, 0] and len(chain) == 4
    with pytest.raises(ValueError, match=r"one length, not of \[2, 3\]"):
        data.TensorDataset(lmmc.ones(2), lmmc.ones(3))


@pytest.mark.parametrize(
    ("lengths", "expected"), [([3, 0, 8], [3, 0, 8]), ([0.3, 0.3, 0.4], [4, 3, 4]), ([1], [11])]
)
def test_random_split(lengths, expected):
    parts, again = (data.random_split(range(11), lengths, lmmc.Generator()) for _ in range(2))
    assert [len(part) for part in parts] == expected
    assert sorted(itertools.chain(*parts)) == list(range(11))
    assert [part.indices for part in parts] == [part.indices for part in again]
    with pytest.raises(ValueError, match="add up to 5"):
        data.random_split(range(11), [2, 3])


def test_random_samplers():
    lmmc.manual_seed(0)
    sampler = data.RandomSampler(range(50), num_samples=120)
    first = list(sampler)
    assert sorted(first[:50]) == sorted(first[50:100]) == list(range(50))
    assert len(set(first[100:])) == 20 and first != list(sampler)
    endless = data.RandomSampler(range(3), True, int(1e100))
    assert set(itertools.islice(endless, 5000)) == {0, 1, 2}
    assert sorted(data.SubsetRandomSampler([9, 4, 7])) == [4, 7, 9]
    counts = collections.Counter(data.WeightedRandomSampler([1, 0, 3], 4000))
    assert counts.keys() == {0, 2} and 900 < counts[0] < 1100
    assert sorted(data.WeightedRandomSampler([1, 0, 3], 2, False)) == [0, 2]


@pytest.mark.parametrize("dataset", [range(5), Stream(5)])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"batch_size": 2}, [[0, 1], [2, 3], [4]]),
        ({"batch_size": 2, "drop_last": True}, [[0, 1], [2, 3]]),
        ({"batch_size": 5, "pin_memory": True}, [[0, 1, 2, 3, 4]]),
        ({"batch_size": None, "collate_fn": lmmc.tensor}, [0, 1, 2, 3, 4]),
    ],
)
def test_batches(dataset, options, expected):
    loader = data.DataLoader(dataset, **options)
    assert len(loader) == len(iter(loader)) == len(expected)
    assert [batch.tolist() for batch in loader] == expected


def test_a_shuffle_is_new_in_each_epoch_and_repeats_under_a_seed():
    def epochs():
        loader = data.DataLoader(range(30), 30, True, generator=lmmc.Generator().manual_seed(1))
        return [batch.tolist() for _ in range(2) for batch in loader]

    first, second = epochs()
    assert first != second and sorted(first) == sorted(second) and epochs() == [first, second]


def test_whole_batches_are_fetched_at_once_where_they_can_be():
    class Bulk(data.Dataset):
        def __getitems__(self, keys):
            return [10 * key for key in keys]

    class Negated(data.Subset):
        def __getitem__(self, index):
            return [-x for x in super().__getitem__(index)]

    def only_batch(dataset):
        return described(next(iter(data.DataLoader(dataset, batch_sampler=[[1, 0]]))))

    tensors = data.TensorDataset(lmmc.arange(4), lmmc.arange(8.0).view(4, 2))
    expected = list, [("int64", [3, 2]), ("float32", [[6, 7], [4, 5]])]
    assert only_batch(data.Subset(tensors, [2, -1])) == expected
    assert only_batch(data.Subset(tensors, lmmc.tensor([2, 3]))) == expected
    assert only_batch(Negated(tensors, [2, 3]))[1][0] == ("int64", [-3, -2])
    assert only_batch(data.Subset(Bulk(), [5, 6])) == ("int64", [60, 50])


def test_a_stray_stop_iteration_does_not_end_the_epoch_in_silence():
    with pytest.raises(lmmc.Error, match="cut the epoch short"):
        list(data.DataLoader(range(3), collate_fn=lambda _: next(iter(()))))


@pytest.mark.parametrize(
    ("dataset", "options"),
    [
        (Stream(1), {"shuffle": True}),
        ([1], {"shuffle": True, "sampler": [0]}),
        ([1], {"batch_size": 2, "batch_sampler": [[0]]}),
        ([1], {"batch_size": None, "drop_last": True}),
        ([1], {"batch_size": 0}),
        ([1], {"num_workers": -1}),
        ([1], {"timeout": 1}),
        ([1], {"multiprocessing_context": "threads"}),
    ],
)
def test_bad_options(dataset, options):
    with pytest.raises(ValueError, match="^DataLoader: "):
        data.DataLoader(dataset, **options)


def test_what_a_loader_was_built_from_cannot_change():
    with pytest.raises(ValueError, match="batch_size cannot be changed"):
        data.DataLoader([1]).batch_size = 2
