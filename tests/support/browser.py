"""A headless Chromium that opens files, and reaches nothing else."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, ChromeService, Keys
from selenium.webdriver.support.wait import WebDriverWait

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


class Tab:
    def __init__(self, browser):
        self.browser, self.run = browser, browser.execute_script

    def open(self, path, place=""):
        self.visit(Path(path).as_uri() + place)

    def visit(self, address):
        """Loads it anew, even if only its fragment is new."""
        self.browser.get("about:blank")
        self.browser.get(address)

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def all(self, selector, value="each.textContent"):
        query = f"return [...document.querySelectorAll(arguments[0])].map(each => {value})"
        return self.run(query, selector)

    def type(self, selector, *keys):
        self.one(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, *keys)

    def rules(self):
        return self.all("#rule-list tr", "[...each.cells].map(cell => cell.textContent)")

    def value(self, selector):
        return self.one(selector).get_property("value")

    def fill(self, selector, value):
        """As by pasting into a field or picking from a select, which is quicker than typing."""
        script = (
            "const control = document.querySelector(arguments[0]); control.value = arguments[1];"
            "for (const name of ['input', 'change']) control.dispatchEvent(new Event(name));"
        )
        self.run(script, selector, value)

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def has_focus(self, selector):
        """And is on the screen."""
        is_active = self.run("return document.activeElement.matches(arguments[0])", selector)
        return is_active and self.shows(self.browser.switch_to.active_element)

    def shows(self, element):
        """Whether its middle is on the screen, and nothing covers or clips it."""
        script = (
            "const { x, y, width, height } = arguments[0].getBoundingClientRect();"
            "return arguments[0].contains(document.elementFromPoint(x + width / 2, y + height / 2))"
        )
        return self.run(script, element)

    def wait(self, condition):
        WebDriverWait(self.browser, 20, 0.05).until(lambda _: condition())

    @contextmanager
    def emulating(self, width=1300, height=900, scheme="light"):
        send = self.browser.execute_cdp_cmd
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        send("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        send("Emulation.setEmulatedMedia", {"features": features})
        try:
            yield
        finally:
            send("Emulation.clearDeviceMetricsOverride", {})
            send("Emulation.setEmulatedMedia", {"features": []})
