"""A file is replaced whole or not at all."""

import pytest
from photos import write

from simapp import SimappError
from simapp.fs.atomic import atomic_write, write_atomically


def test_the_old_file_stays_until_the_new_one_is_complete(folder):
    path = write(folder / "file", b"old")
    with atomic_write(path) as temporary:
        temporary.write_bytes(b"new")
        assert path.read_bytes() == b"old"
    assert path.read_bytes() == b"new"
    assert list(folder.iterdir()) == [path]


def test_an_interrupted_write_leaves_only_the_old_file(folder):
    path = write(folder / "file", b"old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as temporary:
        temporary.write_bytes(b"half")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"old"
    assert list(folder.iterdir()) == [path]


def test_what_a_killed_writer_left_is_not_built_on(folder):
    leftover = write(folder / "file.part", b"half")
    with atomic_write(folder / "file", leftover) as temporary, temporary.open("ab") as file:
        file.write(b"new")
    assert (folder / "file").read_bytes() == b"new"


def test_a_file_that_cannot_be_written_gives_a_clear_error(folder):
    (folder / "taken").mkdir()
    with pytest.raises(SimappError, match="Cannot write"):
        write_atomically(folder / "taken", b"new")
    assert list(folder.iterdir()) == [folder / "taken"]
