"""What our decoder and the settings that we write for Moses have in common."""

import logging
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from scfg_sampler.base.checks import check_type
from scfg_sampler.base.errors import InputError, check_range
from scfg_sampler.grammar.grammar import Grammar

SPAN_LIMIT = 20
"""The default for the most source words under one rule."""
OWN_FEATURES = ("LanguageModel", "LanguageModel_OOV", "WordPenalty", "Glue", "PassThrough")
"""Those that a decoder adds to the grammar's."""

_NAMES_SHOWN = 20
_log = logging.getLogger(__name__)


def model_features(grammar_features: Sequence[str]) -> tuple[str, ...]:
    """The names that can have a weight: the grammar's, and then the decoder's own."""
    return tuple(dict.fromkeys((*grammar_features, *OWN_FEATURES)))


def check_weights(weights: Mapping[str, float], names: Sequence[str]) -> None:
    """Refuses a weight that is not a finite number, or whose name is not among `names`."""
    check_type("weights", weights, Mapping)
    for name, weight in weights.items():
        if name not in names:
            _refuse_misspelt(name, [each for each in names if each not in weights])
            raise InputError(
                f"the model has no feature {name}: it has {_listed(names)}. For weights that were "
                "made for another grammar, call fit_weights first."
            )
        check_range(f"the weight of {name}", weight, -(10**100), 10**100)


def fit_weights(weights: Mapping[str, float], grammar: Grammar) -> dict[str, float]:
    """Those of `weights`, made perhaps for another grammar or decoder, that apply to `grammar`.

    It logs the names that it drops, and the grammar's features that have no weight. A name is
    refused if it looks like a misspelling of a feature that has none.
    """
    check_type("weights", weights, Mapping)
    names = model_features(grammar.feature_names)
    unused = [name for name in weights if name not in names]
    missing = [name for name in names if name not in weights]
    for name in unused:
        _refuse_misspelt(name, missing)
    fitted = {name: weight for name, weight in weights.items() if name in names}
    if unused and not fitted:
        raise InputError(f"none of the weights is for a feature of the model: {_listed(names)}")
    check_weights(fitted, names)
    if unused:
        _log.warning(f"Note: the model has no feature {_listed(unused)}, so its weight is unused.")
    if lost := [name for name in missing if name in grammar.feature_names]:
        _log.warning(f"Note: there is no weight for {_listed(lost)}: using 0.")
    return fitted


def _refuse_misspelt(name: str, unweighted: Sequence[str]) -> None:
    by_lowercase = {each.lower(): each for each in unweighted}
    if close := get_close_matches(str(name).lower(), by_lowercase, 1, 0.75):
        meant = by_lowercase[close[0]]
        raise InputError(
            f"the model has no feature {name}, and {meant} has no weight. Correct the name, or "
            f"give {meant} a weight of its own, which may be 0."
        )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + (", …" if len(names) > _NAMES_SHOWN else "")
