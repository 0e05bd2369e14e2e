import sys

from . import CHANGELOG, PARTS, SNAPSHOTS
from .snapshots import record

sys.exit(record(SNAPSHOTS, {part: read() for part, read in PARTS.items()}, CHANGELOG.read_text()))
