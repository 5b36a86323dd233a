import os

import pytest

from scfg_sampler import InputError
from scfg_sampler.base.files import read_text
from scfg_sampler.storage.outputs import check_output, replacing, write_lines


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [(p.name, p.read_bytes()) for p in tmp_path.iterdir()] == [("file", b"old")]


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "file")
    with replacing(tmp_path / "link") as stream:
        stream.write(b"new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "file").read_bytes() == b"new"


def test_an_open_descriptor_is_written_in_its_turn(tmp_path):
    with (tmp_path / "log").open("wb", buffering=0) as log:
        log.write(b"old ")
        with replacing(f"/dev/fd/{log.fileno()}") as stream:
            stream.write(b"new")
        log.write(b" last")
    assert (tmp_path / "log").read_bytes() == b"old new last"


def test_writers_that_overlap_each_leave_a_whole_file(tmp_path):
    path = tmp_path / "file"
    with replacing(path) as first:
        first.write(b"first ")
        first.flush()
        with replacing(path) as second:
            second.write(b"the second, which is longer")
        assert path.read_bytes() == b"the second, which is longer"
        first.write(b"one")
    assert [p.read_bytes() for p in tmp_path.iterdir()] == [b"first one"]


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o755])
def test_a_file_keeps_its_mode_and_is_private_meanwhile(tmp_path, mode):
    path = tmp_path / "file"
    path.touch()
    path.chmod(mode)
    with replacing(path) as stream:
        assert os.fstat(stream.fileno()).st_mode & 0o077 == 0
    assert path.stat().st_mode & 0o777 == mode


def test_a_new_file_has_the_usual_mode_whatever_the_length_of_its_name(tmp_path):
    (tmp_path / "usual").touch()
    write_lines(path := tmp_path / ("x" * 255), ["a"])
    assert path.stat().st_mode == (tmp_path / "usual").stat().st_mode


@pytest.mark.parametrize(
    ("suffix", "magic"),
    [(".gz", "1f8b"), (".GZ", "1f8b"), (".bz2", "425a"), (".xz", "fd37"), (".zst", "28b5")],
)
def test_a_file_is_packed_as_its_suffix_says(tmp_path, suffix, magic):
    write_lines(path := tmp_path / f"file{suffix}", ["a"])
    assert path.read_bytes()[:2].hex() == magic
    assert read_text(path).utf8 == b"a\n"


@pytest.mark.parametrize("suffix", [".zip", ".lz4", ".7z", ".Z"])
def test_another_packing_is_refused(tmp_path, suffix):
    for attempt in (check_output, lambda path: write_lines(path, [])):
        with pytest.raises(InputError, match="cannot be written"):
            attempt(tmp_path / f"file{suffix}")
    assert not any(tmp_path.iterdir())
