"""An option is declared once, and from that has its checks, its flag, its keyword and its docs."""

import argparse
import inspect
import pydoc
import re
import sys
from dataclasses import dataclass

import numpy as np
import pytest

import scfg_sampler as scfg
from scfg_sampler import ExperimentSettings, HieroSettings, InputError, SearchOptions, Settings
from scfg_sampler.base import _keywords
from scfg_sampler.base.options import Options, declare
from scfg_sampler.cli.options import add_options, given_options

from support.processes import run
from support.shared import ROOT

PUBLIC = {name: getattr(scfg, name) for name in scfg.__all__}
KINDS = [each for each in PUBLIC.values() if isinstance(each, type) and issubclass(each, Options)]


def test_one_declaration_gives_a_checked_flag():
    @dataclass(frozen=True, kw_only=True)
    class More(Settings):
        burn_in: int = declare(7, "100% new", within=(0, 9))

    add_options(parser := argparse.ArgumentParser(), More.keywords())
    assert re.search(r"--burn-in N +100% new \(default: 7\)", parser.format_help())
    assert given_options(parser.parse_args(["--burn-in=3"]), More.keywords()) == {"burn_in": 3}
    with pytest.raises(InputError, match=r"^burn_in cannot be 10"):
        More(burn_in=10)


@pytest.mark.parametrize("kind", KINDS)
def test_the_keywords_that_the_build_wrote_are_the_declared_ones(kind):
    declared = {name: field.type for name, field in kind.keywords()}
    assert getattr(_keywords, kind.__name__).__annotations__ == declared


def test_each_sampler_option_has_a_line_of_docs():
    page = (ROOT / "docs/sampling.md").read_text()
    assert not [
        name for name, _ in Settings.keywords() if f"`--{name.replace('_', '-')}`" not in page
    ]


def test_help_shows_every_keyword():
    for name, call in PUBLIC.items():
        if inspect.isfunction(call):
            kinds = [each.kind for each in inspect.signature(call).parameters.values()]
            assert inspect.Parameter.VAR_KEYWORD not in kinds, name
    text = pydoc.render_doc(scfg.run_experiment)
    assert "iters: int = 100" in text and "tune_passes: decode the dev set" in text


def test_a_type_checker_sees_the_keywords(tmp_path):
    pytest.importorskip("mypy")
    calls = ["sample(c, iters=3)", "sample(c, iter=3)", "run_experiment(c, tune_seed='1')"]
    lines = ["import scfg_sampler as s", "c = s.demo_corpus()", *(f"s.{call}" for call in calls)]
    (tmp_path / "use.py").write_text("\n".join(lines))
    # The keywords need no library's types, and reading those takes a minute.
    flags = ["--no-site-packages", f"--cache-dir={tmp_path}"]
    report = run(sys.executable, "-m", "mypy", *flags, tmp_path / "use.py", cwd=ROOT).stdout
    assert re.findall(r"use\.py:(\d): error", report) == ["4", "5"]


def test_keywords_amend_settings_in_any_call():
    corpus = scfg.demo_corpus(20)
    done = scfg.sample(corpus, settings=Settings(iters=1, seed=4), iters=2)
    assert done.settings == Settings(iters=2, seed=4)
    options = {"sampling": Settings(seed=4), "iters": 2, "hiero_preset": "moses", "tune_seed": 5}
    settings = ExperimentSettings.of(None, options)
    assert (settings.sampling, settings.tuning.seed) == (done.settings, 5)
    assert settings.hiero == HieroSettings.from_preset("moses") != HieroSettings()


def test_there_is_one_default():
    settings = ExperimentSettings()
    assert (settings.search, settings.hiero) == (SearchOptions(), HieroSettings())
    assert (SearchOptions().span_limit, HieroSettings().preset) == (20, "loose")


def test_numpys_values_become_pythons():
    settings = ExperimentSettings.of(None, {"hold_out": np.int64(5), "alpha": np.float32(2)})
    assert (type(settings.hold_out), type(settings.sampling.alpha)) == (int, float)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"iters": 2.5}, "iters cannot be 2.5: give a whole number"),
        ({"iters": None}, "iters cannot be None"),
        ({"alpha": float("nan")}, "alpha cannot be nan"),
        ({"hiero_tight": "no"}, "hiero_tight cannot be 'no': give True or False"),
        ({"tune_passes": 0}, "tune_passes cannot be 0"),
        ({"align_stem": -1}, "align_stem cannot be -1"),
        ({"search": Settings()}, "search must be a SearchOptions"),
    ],
)
def test_an_error_names_the_keyword(options, message):
    with pytest.raises(InputError, match=f"^{message}"):
        scfg.run_experiment(scfg.demo_corpus(5), **options)


def test_an_unknown_keyword_is_refused():
    with pytest.raises(TypeError, match="'schedule'"):
        scfg.run_experiment(scfg.demo_corpus(5), schedule="token")
