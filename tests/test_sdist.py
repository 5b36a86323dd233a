import shutil
import sys
import tarfile

from support.processes import run
from support.shared import ROOT

NEEDED = ".ci build_support cython_src docs examples scfg_sampler scripts tests"
FILES = "CHANGELOG.md LICENSE MANIFEST.in README.md pyproject.toml setup.py"


def test_the_sdist_holds_all_that_its_build_and_its_tests_need(tmp_path):
    for name in NEEDED.split():
        built = shutil.ignore_patterns("*.so", "__pycache__")
        shutil.copytree(ROOT / name, tmp_path / name, ignore=built)
    for name in FILES.split():
        shutil.copy(ROOT / name, tmp_path)
    sources = {p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("*") if p.is_file()}
    (tmp_path / "tests" / "stale.pyc").touch()
    # The real one adds only the extensions, and takes minutes to translate them.
    (tmp_path / "setup.py").write_text("from setuptools import setup\nsetup()\n")

    program = "from setuptools.build_meta import build_sdist; build_sdist('dist')"
    done = run(sys.executable, "-c", program, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    [sdist] = (tmp_path / "dist").iterdir()
    with tarfile.open(sdist) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    assert sources - held == set()
    assert "tests/stale.pyc" not in held
