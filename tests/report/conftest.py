"""One browser and one experiment, for all the tests of the page."""

import pytest

from scfg_sampler import demo_corpus, run_experiment
from scfg_sampler.cli.main import main
from scfg_sampler.sampling.settings import Settings
from scfg_sampler.translation.tuning import TuningSettings

from support.browser import Tab, chromium


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def tab(browser):
    yield Tab(browser)
    # A script's error, and anything that the page's policy had to block, would be logged.
    assert browser.get_log("browser") == []


@pytest.fixture(scope="session")
def experiment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiment")
    quick = {
        "sampling": Settings(iters=12),
        "tuning": TuningSettings(passes=1),
        "threads": 1,
        "hold_out": 20,
    }
    experiment = run_experiment(demo_corpus(200), folder, systems="type,hiero,token", **quick)
    assert main(["report", str(folder)]) == 0
    return experiment


@pytest.fixture
def page(tab, experiment):
    """The experiment's report, freshly opened."""
    tab.open(experiment.folder / "report.html")
    return tab
