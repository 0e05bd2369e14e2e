"""What `save` does to the file that is already there."""

import os
import resource
import signal
import stat
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest

import lmmc

SUFFIXES = [".npy", ".npz", ".safetensors"]
OLD, NEW = lmmc.ones(1), lmmc.zeros(3)
OWNER, GUEST, TEAM = 50001, 50002, 50003
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")


@pytest.fixture
def path():
    """A saved file in a folder that every user can reach, as pytest's own are not."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        lmmc.save(OLD, Path(folder, "a.npy"))
        lmmc.load(Path(folder, "a.npy"))
        yield Path(folder, "a.npy")


def as_guest(action):
    """Runs it in a child that is not root. All that it needs must be imported already."""
    if (child := os.fork()) == 0:
        try:
            if os.geteuid() == 0:
                os.setgroups([TEAM])
                os.setgid(GUEST)
                os.setuid(GUEST)
            action()
            os._exit(0)
        finally:
            sys.excepthook(*sys.exc_info())
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0


def rights(path):
    status = path.stat()
    return status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)


def give(path, owner, group, mode):
    os.chown(path, owner, group)
    path.chmod(mode)


def test_a_disk_that_fills_at_any_byte_leaves_the_old_file(tmp_path):
    program = f"""
        import errno, lmmc, os, resource, signal
        from pathlib import Path

        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        room = resource.getrlimit(resource.RLIMIT_FSIZE)
        for suffix in {SUFFIXES}:
            for new, step in (lmmc.zeros(3, 5).T, 1), (lmmc.zeros(5000), 499):
                path = Path("a" + suffix)
                lmmc.save(new, path)
                size = path.stat().st_size
                for old, stride in (b"old", step), (b"", 37 * step):  # the second, in place
                    path.write_bytes(old)
                    for limit in range(size - 1, -1, -stride):
                        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, room[1]))
                        try:
                            lmmc.save(new, path)
                        except OSError as cause:
                            assert cause.errno == errno.EFBIG
                        else:
                            raise AssertionError((suffix, limit))
                        finally:
                            resource.setrlimit(resource.RLIMIT_FSIZE, room)
                        assert path.read_bytes() == old and os.listdir() == [path.name]
                path.unlink()
    """
    subprocess.run([sys.executable, "-B", "-c", dedent(program)], cwd=tmp_path, check=True)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_save_that_is_killed_midway_leaves_the_old_file(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    lmmc.save(OLD, path)
    program = """
import lmmc, resource, signal, sys
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
lmmc.save(lmmc.zeros(1_000_000), sys.argv[1])
"""
    finished = subprocess.run([sys.executable, "-B", "-c", program, path], capture_output=True)
    assert finished.returncode == -signal.SIGXFSZ and lmmc.load(path).equal(OLD)


def test_a_symbolic_link_and_the_permissions_are_kept(path):
    link = path.with_name("link.npy")
    link.symlink_to(path)
    path.chmod(0o640)
    lmmc.save(lmmc.load(link, mmap=True).expand(2), link)
    assert link.is_symlink() and rights(path)[2] == 0o640 and lmmc.load(path).tolist() == [1, 1]


def test_a_hard_link_keeps_the_old_contents(path):
    best = path.with_name("best.npy")
    best.hardlink_to(path)
    lmmc.save(NEW, path)
    assert lmmc.load(best).equal(OLD) and lmmc.load(path).equal(NEW)


def test_extended_attributes_are_kept_and_no_acl_is_gained(path):
    # By acl(5): the owner, one more user, the group, the mask and others may read and write.
    tags = [(1, -1), (2, GUEST), (4, -1), (16, -1), (32, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", tag, 6, who) for tag, who in tags)
    try:
        os.setxattr(path, "user.origin", b"run 7")
        os.setxattr(path.parent, "system.posix_acl_default", acl)
    except OSError:
        pytest.skip("the file system has no extended attributes")
    lmmc.save(NEW, path)
    assert os.getxattr(path, "user.origin") == b"run 7"
    assert "system.posix_acl_access" not in os.listxattr(path)
    os.setxattr(path, "system.posix_acl_access", acl)
    lmmc.save(NEW, path)
    assert os.getxattr(path, "system.posix_acl_access") == acl


def check_refused(path):
    with pytest.raises(PermissionError, match="a.npy"):
        lmmc.save(NEW, path)
    assert lmmc.load(path).equal(OLD) and list(path.parent.iterdir()) == [path]


def test_a_write_protected_file_is_refused(path):
    path.chmod(0o444)
    check_refused(path)


@needs_root
def test_a_file_that_only_its_owner_may_write_is_refused(path):
    give(path, OWNER, TEAM, 0o644)
    as_guest(lambda: check_refused(path))


@needs_root
@pytest.mark.parametrize(
    "owner, group, mode", [(OWNER, TEAM, 0o660), (GUEST, TEAM, 0o600), (GUEST, OWNER, 0o640)]
)
@pytest.mark.parametrize("folder_mode", [0o777, 0o755])
def test_the_owner_and_the_group_are_kept(path, owner, group, mode, folder_mode):
    give(path, owner, group, mode)
    path.parent.chmod(folder_mode)
    lmmc.save(lmmc.ones(5000), path)
    as_guest(lambda: lmmc.save(NEW, path))
    assert rights(path) == (owner, group, mode) and np.load(path).tolist() == [0, 0, 0]
    assert lmmc.load(path).equal(NEW) and list(path.parent.iterdir()) == [path]


def test_a_save_in_place_loses_nothing(path):
    def fail_twice():
        mapped = lmmc.load(path, mmap=True)
        with pytest.raises(ValueError, match="mapped from it"):
            lmmc.save(NEW, path)
        del mapped
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))
        with pytest.raises(OSError, match="too large"):
            lmmc.save(lmmc.zeros(900), path)

    path.chmod(0o666)
    path.parent.chmod(0o555)
    as_guest(fail_twice)
    assert lmmc.load(path).equal(OLD)


def test_the_maker_of_a_temporary_file_sees_what_is_saved_to_its_name():
    with tempfile.NamedTemporaryFile(suffix=".npy") as named, tempfile.TemporaryFile() as unnamed:
        lmmc.save(NEW, named.name)
        for tensor in OLD, NEW:
            lmmc.save(tensor, f"/proc/self/fd/{unnamed.fileno()}")
        assert lmmc.load(named).equal(NEW) and lmmc.load(unnamed).equal(NEW)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_named_pipe_is_written_into(tmp_path, suffix):
    pipe, tensor = tmp_path / f"a{suffix}", lmmc.arange(100_000)
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        saving = pool.submit(lmmc.save, tensor, pipe)
        assert lmmc.load(pipe).equal(tensor) and saving.result() is None
    assert pipe.is_fifo()


@needs_root
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_device_is_written_into(tmp_path, suffix):
    null, full = tmp_path / f"null{suffix}", tmp_path / f"full{suffix}"
    try:  # our own, so that a fault here cannot replace the system's
        os.mknod(null, stat.S_IFCHR | 0o600, os.makedev(1, 3))
        os.mknod(full, stat.S_IFCHR | 0o600, os.makedev(1, 7))
        null.write_bytes(b"")
    except PermissionError:
        pytest.skip("devices cannot be made here")
    lmmc.save(NEW, null)
    with pytest.raises(OSError, match="No space"):
        lmmc.save(NEW, full)
    assert null.is_char_device() and full.is_char_device()
