"""`scfg hiero`."""

import argparse
from dataclasses import asdict
from typing import Any

from scfg_sampler.base.errors import InputError, flag
from scfg_sampler.cli.aligning import text_steps
from scfg_sampler.cli.corpus import add_corpus_arguments, corpus_from_arguments, corpus_paths
from scfg_sampler.cli.grammar import add_export_arguments, check_export, export
from scfg_sampler.grammar.hiero import PRESETS, HieroSettings, extract_hiero

_PRESETS = "Chiang's tight phrases, loose ones, which translate better, or the defaults of Moses"
_EXTRACTION = {
    "max_span": "words on either side of the phrase pair that a rule comes from",
    "max_source_symbols": "words and nonterminals in a rule's source",
    "max_target_symbols": "and in its target",
    "max_nonterminals": "in a rule",
    "max_scope": "places where a source nonterminal touches the rule's edge or another one",
    "min_hole": "source words that a nonterminal stands for",
    "tight": "a phrase begins and ends with aligned words",
    "adjacent_nonterminals": "nonterminals may be neighbours in the source",
    "aligned_terminal": "a rule keeps at least one link",
    "fractional": "a phrase pair's rules share a count of 1",
    "coherent": "add EgivenFCoherent, a rule's count over all occurrences of its source",
}
_PRUNING = {
    "min_count": (float, "X", "keep rules with at least this count"),
    "significance": (
        str,
        "LEVEL",
        "keep rules that pass Fisher's test: alpha+epsilon, alpha-epsilon or a value of -ln p",
    ),
    "most_significant": (int, "N", "keep the N rules that do best in that test"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    add_export_arguments(parser)
    add_hiero_arguments(parser, "loose")


def add_hiero_arguments(parser: argparse.ArgumentParser, preset: str, prefix: str = "") -> None:
    def add(name: str, **kind: Any) -> None:
        group.add_argument(flag(prefix + name), dest=f"hiero_{name}", **kind)

    group = parser.add_argument_group("Hiero's extraction", "An option amends the preset.")
    add("preset", choices=PRESETS, default=preset, help=f"{_PRESETS} (default: {preset})")
    presets = {name: HieroSettings.from_preset(name) for name in PRESETS}
    for name, meaning in _EXTRACTION.items():
        values = {key: getattr(settings, name) for key, settings in presets.items()}
        default = values[preset]
        others = "".join(f"; {key}: {_shown(v)}" for key, v in values.items() if v != default)
        kind: dict[str, Any] = {"type": int, "metavar": "N"}
        if isinstance(default, bool):
            kind = {"action": argparse.BooleanOptionalAction}
        add(name, help=f"{meaning} (default: {_shown(default)}{others})", **kind)
    group = parser.add_argument_group("Hiero's pruning", "The rules that stay keep their features.")
    for name, (convert, metavar, meaning) in _PRUNING.items():
        add(name, type=convert, metavar=metavar, help=meaning)


def _shown(value: int) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)


def hiero_settings(arguments: argparse.Namespace) -> HieroSettings:
    given = {name: getattr(arguments, f"hiero_{name}") for name in (*_EXTRACTION, *_PRUNING)}
    options = {name: value for name, value in given.items() if value is not None}
    return HieroSettings.from_preset(arguments.hiero_preset, **options)


def run(arguments: argparse.Namespace) -> None:
    settings = hiero_settings(arguments)  # checked before any file is read
    check_export(arguments, corpus_paths(arguments))
    grammar = extract_hiero(corpus_from_arguments(arguments), **asdict(settings))
    if not len(grammar):
        raise InputError("no rule is left. Loosen the limits or the pruning, or check the links.")
    export(grammar, arguments, text_steps(arguments))
