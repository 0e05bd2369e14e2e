"""The files that earlier releases wrote, and that the tests load."""

import hashlib
from pathlib import Path

from .snapshots import Facts


def facts(tests: Path) -> Facts:
    return {
        str(path.relative_to(tests)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in sorted(tests.glob("*/golden/*"))
    }
