import re

import pytest

from scfg_sampler.report.bleu import Scores, bleu_section

ROW = {"rules": 9, "dev_bleu": 1, "test_bleu": 30, "test_interval": 1.5, "cpu_seconds": 1}
FIRST = ROW | {"system": "a", "p_value": None}


def verdict(*rows, n_found=0):
    html = bleu_section(Scores(rows, FIRST | {"system": "copy"}, "a", "", n_found))
    return re.findall('<p class="verdict">(.*?)</p>', html)


@pytest.mark.parametrize(
    ("interval", "p_value", "expected"),
    [
        (1.5, 0.02, [("30.00 ± 1.50", "baseline"), ("30.00 ± 1.50", "0.0200")]),
        (None, None, [("30.00", "baseline"), ("30.00", "–")]),
    ],
)
def test_only_the_first_system_is_the_baseline(interval, p_value, expected):
    row = FIRST | {"test_interval": interval}
    html = bleu_section(Scores([row, row | {"system": "b", "p_value": p_value}], None, "a", "", 0))
    cells = [re.sub("<.*?>", "", cell) for cell in re.findall("<td.*?>(.*?)</td>", html)]
    assert list(zip(cells[3::7], cells[5::7], strict=True)) == expected
    assert ("too few sentences" in html) == (interval is None)


@pytest.mark.parametrize(
    ("bleu", "p_value", "expected"),
    [
        (33, 0.01, "b is significantly better than a (+3.00 test BLEU, p = 0.0100)."),
        (27, 0.01, "b is significantly worse than a (−3.00 test BLEU, p = 0.0100)."),
        (33, 0.05, "b does not differ significantly from a (+3.00 test BLEU, p = 0.0500)."),
        (30, 0.001, "b does not differ significantly from a (+0.00 test BLEU, p = 0.0010)."),
        (33, None, "With so few test sentences, no difference can be called significant."),
    ],
)
def test_the_verdict_says_what_differs(bleu, p_value, expected):
    other = ROW | {"system": "b", "test_bleu": bleu, "p_value": p_value}
    assert verdict(FIRST, other)[0] == expected


@pytest.mark.parametrize(("dev_bleu", "standing"), [(1, "ties with b"), (0.5, "scores highest")])
def test_a_tie_is_called_one(dev_bleu, standing):
    other = FIRST | {"system": "b", "dev_bleu": dev_bleu}
    assert verdict(FIRST, other)[-1].endswith(f"with a, which {standing} on dev.")


def test_stored_translations_are_counted_if_there_are_any():
    assert verdict(FIRST) == []
    [sentence] = verdict(FIRST, n_found=1200)
    assert sentence.startswith("1,200 test lines were found among the stored training pairs")
