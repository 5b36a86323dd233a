"""A headless Chromium that opens files, and reaches nothing else."""

import os
import shutil
from contextlib import contextmanager

import pytest
from selenium.webdriver import Chrome, ChromeOptions, ChromeService

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1300,1000",
]


def program(*names):
    """The path of the first that is installed. Without any, the test skips."""
    for path in filter(None, map(shutil.which, names)):
        return path
    pytest.skip(f"{names[0]} is not installed")


@contextmanager
def chromium(profile):
    options = ChromeOptions()
    options.binary_location = program("chromium", "chromium-browser", "google-chrome")
    for flag in [*FLAGS, f"--user-data-dir={profile}"]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # as root, it will not start with one
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with Chrome(options, ChromeService(program("chromedriver"))) as browser:
        yield browser
