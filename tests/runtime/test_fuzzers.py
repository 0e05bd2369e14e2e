"""A short run of each target of tools/fuzz."""

import itertools

import fuzzing
import pytest


@pytest.mark.parametrize("name", fuzzing.MODULES)
def test_a_fuzzer_finds_nothing_among_good_and_bad_inputs(name, tmp_path):
    target, count = fuzzing.target_named(name), 1500
    verdicts = fuzzing.verdicts(target, 0, tmp_path / f"input{target.SUFFIX}")
    assert 0.1 < sum(itertools.islice(verdicts, count)) / count < 0.9


def test_a_wrong_answer_is_noticed_and_its_input_kept(tmp_path, monkeypatch):
    target, path = fuzzing.target_named("npy"), tmp_path / "input.npy"
    with monkeypatch.context() as patch:
        patch.setattr("lmmc._ops.io.formats.npy.Header.is_fortran", False)
        with pytest.raises(AssertionError):
            sum(itertools.islice(fuzzing.verdicts(target, 0, path), 1000))
    assert b"'fortran_order': True" in path.read_bytes() and target.check(path)
