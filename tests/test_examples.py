import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import nltk
import pytest

from support.shared import ROOT, shared

COMTRANS = ROOT / "examples" / "comtrans.py"
OTHERS = sorted(set(COMTRANS.parent.glob("*.py")) - {COMTRANS})


@pytest.mark.parametrize("example", OTHERS, ids=lambda path: path.name)
def test_an_example_runs(example, tmp_path):
    if "raw_text" in example.name:
        pytest.importorskip("thot")
    done = subprocess.run([sys.executable, example], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout


def test_the_comtrans_example_runs_on_a_sample(tmp_path, monkeypatch, capsys):
    sample, downloads = shared("data", "formats", "comtrans"), []

    def download(name, **options):
        downloads.append(name)
        shutil.copytree(sample, tmp_path / "corpora" / name)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(nltk, "download", download)
    monkeypatch.setattr(nltk.data, "path", [os.fspath(tmp_path)])
    runpy.run_path(COMTRANS)
    assert downloads == ["comtrans"]
    text = capsys.readouterr().out
    assert "Corpus of 100 pairs" in text
    assert "Parlament → Parliament" in text
    assert "Präsidentin" in Path("comtrans-run/report.html").read_text("utf-8")
