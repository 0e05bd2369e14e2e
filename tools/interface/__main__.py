import sys

from . import PARTS, SNAPSHOTS
from .snapshots import record

sys.exit(record(SNAPSHOTS, {part: read() for part, read in PARTS.items()}))
