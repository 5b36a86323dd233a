"""The one loader of a system: from an experiment, a run, an export or separate files."""

from collections.abc import Callable
from dataclasses import replace
from typing import Unpack

from scfg_sampler.base import _keywords as keywords
from scfg_sampler.base.errors import InputError, check_choice, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.options import takes
from scfg_sampler.grammar.decoding import fit_weights
from scfg_sampler.grammar.formats import load_grammar
from scfg_sampler.pipeline.nmt import load_rescorer
from scfg_sampler.storage.archives import Arrays
from scfg_sampler.text.steps import TextSteps
from scfg_sampler.translation.decoder.rescoring import FEATURES
from scfg_sampler.translation.decoder.search import SearchOptions
from scfg_sampler.translation.decoder.weights import read_weights
from scfg_sampler.translation.lm.arpa import read_arpa
from scfg_sampler.translator.export import is_export, read_export
from scfg_sampler.translator.system import TranslationSystem


@takes(SearchOptions)
def load_model(
    folder: PathLike | None = None,
    system: str | None = None,
    *,
    grammar: PathLike | None = None,
    grammar_format: str | None = None,
    lm: PathLike | None = None,
    weights: PathLike | None = None,
    on_notice: Callable[[str], None] = lambda message: None,
    settings: SearchOptions | None = None,
    **options: Unpack[keywords.SearchOptions],
) -> TranslationSystem:
    """An experiment's system, by default the best on dev; an export; or a run's bare grammar.

    The files `grammar`, `lm` and `weights` each replace that part, and so does a search option.
    """
    if folder is None and system is not None:
        raise InputError(
            f"{option('system')} chooses among an experiment's systems: give its folder"
        )
    if folder is None and grammar is None:
        raise InputError(f"there is no model: give an experiment's folder, or {option('grammar')}")
    rules = None if grammar is None else load_grammar(grammar, grammar_format)
    ngrams = None if lm is None else read_arpa(lm)
    network: PathLike | Arrays | None
    if folder is None:
        assert rules is not None
        own, network = (
            TranslationSystem("", rules, ngrams, None, SearchOptions(), TextSteps()),
            None,
        )
    elif is_export(folder):
        own, network = read_export(folder)
        check_choice(option("system"), system or own.system, [own.system])
        own = replace(own, grammar=own.grammar if rules is None else rules, lm=ngrams or own.lm)
    else:
        from scfg_sampler.pipeline.opening import open_folder  # an export starts without it

        own, network = open_folder(folder, system, rules, ngrams)
        on_notice(f"Using the system {own.system} of {folder}.")
    values = read_weights(weights) if weights else dict(own.weights or {})
    rescoring = {name: values.pop(name) for name in FEATURES if name in values}
    values, rescorer = values and fit_weights(values, own.grammar), None
    if network and any(rescoring.values()):
        values, rescorer = values | rescoring, load_rescorer(network)
    elif any(rescoring.values()):
        on_notice("Note: the weights are for a network too, which only their folder has.")
    search = SearchOptions.of(settings or own.options, options)
    return replace(own, weights=values or None, options=search, rescorer=rescorer)
