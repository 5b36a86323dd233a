"""`scfg show`."""

import argparse
from math import inf

from scfg_sampler.base.errors import InputError, check_range, flag, option
from scfg_sampler.cli.common import notice
from scfg_sampler.cli.grammar import add_grammar_arguments
from scfg_sampler.folders.folder import protected_files
from scfg_sampler.forest.forest import MAX_HYPEREDGES, Forest, Forests
from scfg_sampler.forest.nodes import SIDES, Node
from scfg_sampler.grammar.showing import written_rule
from scfg_sampler.pipeline.viewing import (
    chosen_system,
    counted_grammar,
    find_rules,
    find_steps,
    run_derivations,
    run_posterior,
)
from scfg_sampler.storage.outputs import check_output, packing

_TOP = 20
_GRAPHS = {"dot": Forest.to_dot, "graphml": Forest.to_graphml}
_OF_RULES = ("top", "word", "source_word", "target_word", "nonterminals", "min_words", "features")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DIR [options]"
    add = parser.add_argument
    add_grammar_arguments(parser)
    add("--out", default="/dev/stdout", metavar="FILE", help="default: standard output")
    add(
        "--posterior",
        action="store_true",
        help="of a run: each rule's mean, standard deviation and probability of being in use; "
        "or the probability of each bracket and cut of a sentence",
    )
    add("--burn-in", type=int, metavar="N", help="sweeps to leave out (default: the run's own)")

    add = parser.add_argument_group("rules, the most used first").add_argument
    add("--top", type=int, metavar="N", help=f"how many (default: {_TOP})")
    add(
        "--word",
        action="append",
        metavar="W",
        help="only those with this word or quoted phrase in either side; may be repeated",
    )
    add("--source-word", metavar="W", help="the same, in the source side")
    add("--target-word", metavar="W", help="the same, in the target side")
    add("--nonterminals", type=int, metavar="N", help="only those with exactly N")
    add("--min-words", type=int, metavar="N", help="only those with N source words or more")
    add("--features", action="store_true", default=None, help="print their features too")

    add = parser.add_argument_group("one sentence pair, as it was last sampled").add_argument
    add("--sentence", type=int, metavar="N", help="the derivation of the input's line N, from 1")
    add("--forest", choices=_GRAPHS, help="print the pair's forest, with the derivation marked")
    add(
        "--max-hyperedges",
        type=int,
        default=MAX_HYPEREDGES,
        metavar="N",
        help="refuse a larger forest (default: %(default)s)",
    )


def run(arguments: argparse.Namespace) -> None:
    of_rules = arguments.sentence is None
    if of_rules and arguments.forest:
        raise InputError("--forest needs --sentence N, the line whose forest to print")
    if arguments.posterior and arguments.forest:
        raise InputError("--forest shows one sample, so give it without --posterior")
    for name in () if of_rules else _OF_RULES:
        if getattr(arguments, name) is not None:
            raise InputError(f"{flag(name)} is for rules, so give it without --sentence")
    check_output(arguments.out, protected_files(arguments.path))
    if system := chosen_system(arguments.path, arguments.system):
        notice(f"System: {system}.")
    text = (_rules if of_rules else _brackets if arguments.posterior else _sentence)(arguments)
    with packing(arguments.out) as stream:
        stream.write(text.encode())


def _rules(arguments: argparse.Namespace) -> str:
    n_wanted = _TOP if arguments.top is None else arguments.top
    check_range(option("top"), n_wanted, 1, inf)
    if arguments.posterior:
        posterior = run_posterior(arguments.path, arguments.system, arguments.burn_in)
        grammar = posterior.rules
        note = f"Mean uses ± standard deviation, and probability of use, in {posterior}."
    else:
        grammar, note = counted_grammar(
            arguments.path, arguments.system, arguments.grammar_format, arguments.burn_in
        )
    if note:
        notice(note)
    steps = find_steps(arguments.path)
    found = find_rules(
        grammar,
        steps,
        arguments.word or (),
        arguments.source_word,
        arguments.target_word,
    ).find(
        nonterminals=arguments.nonterminals,
        min_words=arguments.min_words or 0,
    )
    rules, has_counts = found.top(n_wanted), grammar.counts.any()
    matching = f" that match, of {len(grammar):,}" if len(found) < len(grammar) else ""
    if not rules:
        notice(f"None of the {len(grammar):,} rules matches.")
    elif has_counts:
        notice(f"The {len(rules):,} most used of {len(found):,} rules{matching}:")
    else:
        notice(f"The file gives no counts. The first {len(rules):,} of {len(found):,}{matching}:")
    lines = []
    for rule in rules:
        count = f"{rule.count:10.1f}  " if has_counts else ""
        if arguments.posterior:
            count = "{:10.1f} ±{std:6.1f} {probability:5.2f}  ".format(rule.count, **rule.features)
        values = " ".join(f"{name}={value:z.4g}" for name, value in rule.features.items())
        line = count + written_rule(rule, steps)
        lines.append(f"{line}\t{values}\n" if arguments.features else f"{line}\n")
    return "".join(lines)


def _sentence(arguments: argparse.Namespace) -> str:
    sample = run_derivations(arguments.path, arguments.system)
    index = sample.index_of_line(arguments.sentence)
    derivation, steps = sample[index], sample.corpus.steps
    if arguments.forest:
        [forest] = Forests(sample.corpus.part(index, index + 1))
        return _GRAPHS[arguments.forest](forest, derivation, arguments.max_hyperedges)
    source, target, links = derivation.pair
    notice(f"Line {arguments.sentence} at iteration {sample.iteration}: {len(derivation)} rules.")
    heading = [steps.source.written(source), steps.target.written(target)]
    if not steps.raw:  # links count tokens, which raw text does not show
        heading.append(" ".join(f"{i}-{j}" for i, j in links))
    return "\n".join([*heading, "", derivation.drawn(lambda step: written_rule(step, steps)), ""])


def _brackets(arguments: argparse.Namespace) -> str:
    posterior = run_posterior(arguments.path, arguments.system, arguments.burn_in)
    index = posterior.corpus.index_of_line(arguments.sentence)
    found, steps = posterior.sentence(index), posterior.corpus.steps
    notice(f"Line {arguments.sentence} in {posterior}.")

    def written(node: Node) -> str:
        return " → ".join(
            getattr(steps, side).written(getattr(found.pair, side)[node.span(side)])
            for side in SIDES
        )

    rows = (
        f"{share:7.2f} {found.cuts.get(node, 0):5.2f}  {written(node)}\n"
        for node, share in found.nodes.items()
    )
    return "".join(["bracket   cut  phrase\n", *rows])
