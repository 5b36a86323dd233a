import pytest

from scfg_sampler.storage.outputs import replacing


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
