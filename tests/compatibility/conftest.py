import functools

import pytest
from interface import PARTS


@pytest.fixture(scope="session")
def current():
    """Gives a part's facts as they are now."""
    return functools.cache(lambda part: PARTS[part]())
