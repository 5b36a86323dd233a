"""The owner of folders, tried on a kind that is defined here and nowhere else."""

import errno
import fcntl
import platform
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from scfg_sampler import InputError, demo_corpus, sample
from scfg_sampler.folders.folder import CHECKPOINT, Folder, find_folder, protected_files
from scfg_sampler.folders.run import RunFolder

NAMES = ("notes.json", "a", "deep/b", CHECKPOINT)


class NotesFolder(Folder):
    noun = "some notes"
    command = "scfg notes"
    numbered_in = "notes"
    version = 3
    marks = ("notes.json",)
    results = ("a", "deep/b")
    other_files = (CHECKPOINT,)


def write(path, text, *, resume=False, overwrite=False, then=lambda: None):
    with NotesFolder(path).writing(resume, overwrite) as folder:
        for name in NAMES:
            (folder.path / name).parent.mkdir(exist_ok=True)
            (folder.path / name).write_text(text)
        then()


def texts(path):
    return {file.read_text() for file in NotesFolder(path).files()}


def interrupt():
    raise KeyboardInterrupt


def test_a_new_kind_is_known_everywhere(tmp_path):
    write(tmp_path, "old")
    assert isinstance(find_folder(tmp_path), NotesFolder)
    assert {tmp_path / name for name in NAMES} == set(protected_files(tmp_path / "deep/b"))
    with pytest.raises(InputError, match="holds some notes, from scfg notes"):
        RunFolder.open(tmp_path)
    for options in ({}, {"resume": True}, {"overwrite": True}):
        with pytest.raises(InputError, match="holds some notes"):
            sample(demo_corpus(5), out=tmp_path, **options)
    assert texts(tmp_path) == {"old"}


def test_a_record_has_the_kinds_version(tmp_path):
    folder = NotesFolder(tmp_path)
    folder.write_record({"x": 1})
    with folder.reading_record() as record:
        assert (record["x"], record["format_version"]) == (1, 3)
    with pytest.raises(InputError, match="damaged"), folder.reading_record() as record:
        record["y"]


def test_the_old_files_stay_until_the_new_are_whole_and_pass_on_their_modes(tmp_path):
    write(tmp_path, "old")
    (tmp_path / "a").chmod(0o600)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, "new", overwrite=True, then=interrupt)
    assert texts(tmp_path) == {"old"}
    with NotesFolder(tmp_path).writing(resume=True, overwrite=False) as folder:
        assert (texts(folder.path), texts(tmp_path)) == ({"new"}, {"old"})
    assert texts(tmp_path) == {"new"}
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600
    assert [path.name for path in tmp_path.glob(".*")] == [".lock"]


def test_a_replacement_that_is_refused_is_not_resumed(tmp_path):
    def refuse():
        raise InputError("no")

    write(tmp_path, "old")
    with pytest.raises(InputError):
        write(tmp_path, "new", overwrite=True, then=refuse)
    assert NotesFolder(tmp_path).latest.path == tmp_path


@pytest.mark.parametrize("n_moves", range(len(NAMES)))
def test_a_commit_that_is_cut_short_is_finished_by_the_next_reader(tmp_path, monkeypatch, n_moves):
    move, moved = shutil.move, []

    def dying(*paths):
        if len(moved) == n_moves:
            interrupt()
        moved.append(move(*paths))

    write(tmp_path, "old")
    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(shutil, "move", dying)
        write(tmp_path, "new", overwrite=True)
    assert [(tmp_path / name).read_text() for name in NAMES].count("new") == n_moves
    assert texts(tmp_path) == {"new"}


def test_results_without_their_checkpoint_are_not_resumed(tmp_path):
    write(tmp_path, "old")
    (tmp_path / CHECKPOINT).unlink()
    with pytest.raises(InputError, match=r"checkpoint\.npz is gone"):
        write(tmp_path, "new", resume=True)
    assert texts(tmp_path) == {"old"}


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_without_flock_there_is_still_one_writer(tmp_path, monkeypatch, number):
    def unsupported(*_):
        raise OSError(number, "unsupported")

    def second():
        with pytest.raises(InputError, match="another run is writing"):
            write(tmp_path, "other", resume=True)

    monkeypatch.setattr(fcntl, "flock", unsupported)
    with subprocess.Popen([sys.executable, "-c", ""]) as killed:
        (tmp_path / ".writer").write_text(f"{platform.node()} {killed.pid}")
    write(tmp_path, "first", then=second)
    write(tmp_path, "second", resume=True)
    assert texts(tmp_path) == {"second"}
