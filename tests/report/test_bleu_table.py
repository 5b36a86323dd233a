import re

import pytest

from scfg_sampler.report.page import Page


@pytest.mark.parametrize(
    ("interval", "p_value", "expected"),
    [
        (1.5, 0.02, [("30.00 ± 1.50", "baseline"), ("30.00 ± 1.50", "0.0200")]),
        (None, None, [("30.00", "baseline"), ("30.00", "–")]),
    ],
)
def test_only_the_first_system_is_the_baseline(interval, p_value, expected):
    row = {"rules": 9, "dev_bleu": 1, "test_bleu": 30, "test_interval": interval, "cpu_seconds": 1}
    results = [row | {"system": "a", "p_value": None}, row | {"system": "b", "p_value": p_value}]
    html = Page("", "", {}, [], [], {}, results, "", {}).render().decode()
    cells = [re.sub("<.*?>", "", cell) for cell in re.findall("<td>(.*?)</td>", html)]
    assert list(zip(cells[3::7], cells[5::7], strict=True)) == expected
    assert ("too few sentences" in html) == (interval is None)
