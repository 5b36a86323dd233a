from pathlib import Path

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes text or bytes to a file whose short name messages then give."""
    monkeypatch.chdir(tmp_path)

    def write(content, name="file"):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write
