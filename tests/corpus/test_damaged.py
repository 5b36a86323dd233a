"""A damaged corpus file gives a sound corpus or an InputError, and nothing else."""

import random

import pytest

from scfg_sampler import InputError

from support.corpus_files import layouts, read_files
from support.damage import damaged_files
from support.pairs import random_pair

_RNG = random.Random(0)
LAYOUTS = layouts([random_pair(_RNG, 4, "aß") for _ in range(4)])
OPTIONS = [
    {},
    {},
    {"links_from": 0, "link_order": "target-source"},
    {"links_from": 1},
    {"possible_links": "drop", "skip_long": True, "swap_sides": True, "encoding": "latin-1"},
]


@pytest.mark.parametrize(
    ("layout", "name"),
    [
        *((layout, list(files)[-1]) for layout, files in LAYOUTS.items()),
        *((layout, "source") for layout in ("pharaoh", "tagged naacl", "a3 links")),
        *((layout, "bitext") for layout in ("two fields", "two tabbed", "two a3")),
    ],
)
def test_damaged_file(layout, name):
    files, rng, outcomes = LAYOUTS[layout], random.Random(0), set()
    for damaged in damaged_files(files[name].encode()):
        try:
            corpus = read_files(files | {name: damaged}, **rng.choice(OPTIONS))
        except InputError as error:
            assert any(word in str(error) for word in files), error
            outcomes.add("refused")
            continue
        outcomes.add("read")
        for source, target, links in corpus:
            assert links
            assert links == sorted(set(links))
            assert all(0 <= i < len(source) and 0 <= j < len(target) for i, j in links)
    assert outcomes == {"read", "refused"}
