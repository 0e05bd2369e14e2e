"""Every public op has samples."""

import re
from pathlib import Path

import pytest

from op_samples.table import ROWS, TESTED_APART
from public_names import OPS, aliases_of


def test_every_public_op_has_samples():
    listed = {row.name for row in ROWS} | set(TESTED_APART)
    listed |= {alias for name in listed for alias in aliases_of(name)}
    in_place = {f"{name}_" for row in ROWS for name in {row.name} | aliases_of(row.name)}
    assert sorted(OPS - listed - in_place) == []


@pytest.mark.parametrize("file", sorted(set(TESTED_APART.values())))
def test_an_op_that_is_tested_apart_is_used_there(file):
    words = set(re.findall(r"\w+", (Path(__file__).parents[1] / file).read_text()))
    names = [name for name, place in TESTED_APART.items() if place == file]
    assert [name for name in names if name.rpartition(".")[2] not in words] == []
