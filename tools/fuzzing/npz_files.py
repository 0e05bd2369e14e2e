"""The .npz reader, against zipfile and NumPy's reader of each member."""

import io
import zipfile
from pathlib import Path
from random import Random
from typing import Any

import lmmc
from fuzzing import npy_files
from fuzzing.files import contents_of, damaged, loaded
from fuzzing.inputs import rarely

SUFFIX = ".npz"
NAMES = ["a.npy", "b.npy", ".npy", "é.npy", "folder/a.npy", "bare"]
OTHERS = ["folder/", "notes.txt", "__MACOSX/._a.npy"]
WORDS = [b"PK\1\2", b"PK\3\4", b"PK\5\6", b"PK\6\6", b"PK\6\7", b"\1\0\x10\0", b"\xff" * 4, b"\0"]


def draw(rng: Random) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in rng.sample(NAMES + OTHERS, rng.randrange(4)):
            member = zipfile.ZipInfo(name)
            member.compress_type = rng.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
            with archive.open(member, "w", force_zip64=rarely(rng, 0.5)) as stream:
                stream.write(npy_files.draw(rng, risk=0.2) if name in NAMES else b"")
    return damaged(rng, file.getvalue(), WORDS) if rarely(rng, 0.7) else file.getvalue()


def expected_from(path: Path) -> dict[str, Any] | None:
    """Each array's contents, or None for one that lmmc should refuse. None if it is damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [(member, archive.read(member)) for member in archive.infolist()]
    except Exception:
        return None
    size = path.stat().st_size
    if any(
        len(data) != m.file_size or m.header_offset + m.compress_size > size for m, data in members
    ):
        return None
    return {
        member.filename.removesuffix(".npy"): npy_files.expected_from(data, in_archive=True)
        for member, data in members
        if not member.filename.startswith("__MACOSX/")
        and (data.startswith(npy_files.MAGIC) or member.filename.endswith(".npy"))
    }


def check(path: Path) -> bool:
    result, expected = loaded(path), expected_from(path)
    if isinstance(result, lmmc.Error):
        assert not expected or None in expected.values(), result
        return False
    assert expected is None or contents_of(result) == expected
    return True
