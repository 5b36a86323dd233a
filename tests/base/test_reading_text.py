import pytest

from scfg_sampler.base.errors import InputError
from scfg_sampler.base.files import read_blocks, read_text


def test_no_line_of_joined_files_begins_with_a_byte_order_mark(tmp_path):
    # The second part is an empty file, and the parts fill several blocks.
    path = tmp_path / "joined"
    path.write_text(50_000 * "\ufeffa b\n\ufeff\ufeffc\ufeffd\n", "utf-8")
    expected = 50_000 * "a b\nc\ufeffd\n".encode()
    blocks = list(read_blocks(path))
    assert len(blocks) > 2
    assert read_text(path).utf8 == b"".join(blocks) == expected


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_joined_files_in_an_encoding_that_has_marks(tmp_path, encoding):
    (tmp_path / "joined").write_bytes(2 * "a b\n".encode(encoding))
    assert read_text(tmp_path / "joined", encoding).utf8 == b"a b\na b\n"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("text", ["the cat\r\nthe dog\r\n", "кошка спит\nсобака ест\n", "cat"])
def test_a_wide_encoding_with_no_mark_is_refused(tmp_path, encoding, text):
    (tmp_path / "wide").write_bytes(text.encode(encoding))
    with pytest.raises(InputError, match=r"wide, line 1: .*utf-16-le.*with encoding"):
        read_text(tmp_path / "wide")
    with pytest.raises(InputError, match="UTF-16"):
        list(read_blocks(tmp_path / "wide"))
    assert read_text(tmp_path / "wide", encoding).utf8 == text.encode()


def test_stray_nuls_are_kept(tmp_path):
    (tmp_path / "stray").write_bytes(b"a\0 b c\nd e\0f\n")
    assert read_text(tmp_path / "stray").utf8 == b"a\0 b c\nd e\0f\n"
