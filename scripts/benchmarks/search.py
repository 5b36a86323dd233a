"""Times the default search beside cube pruning at one pop limit, with the same tuned systems.

Each system of an experiment translates a text both ways, on one thread. Loading is left out.
"""

import argparse
import time
from pathlib import Path

from scfg_sampler import Decoder, SearchOptions, bleu, filter_rules, load_model
from scfg_sampler.folders.experiment import ExperimentFolder
from scfg_sampler.text.references import read_parallel
from scfg_sampler.text.sentences import count_words
from scripts.tables import print_table


def measure(decoder: Decoder, sources: list[str], references: list[str]) -> tuple[float, float]:
    """Words a CPU second, and BLEU."""
    start = time.process_time()
    translations = list(decoder.translate_all(sources, threads=1))
    speed = count_words(sources) / (time.process_time() - start)
    return speed, bleu(translations, [references], tokenize="none")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiment", type=Path, help="the folder of scfg experiment")
    parser.add_argument("source", type=Path)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--pop-limit", type=int, default=200)
    arguments = parser.parse_args()
    summary = ExperimentFolder.open(arguments.experiment).read_summary()
    sources, references = read_parallel([arguments.source, arguments.reference])
    sources = summary.steps.source.apply_all(sources)
    references = summary.steps.target.apply_all(references)
    rows = []
    for system in summary.results:
        model = load_model(arguments.experiment, system)
        decoder = Decoder(filter_rules(model.grammar, sources), model.lm, model.weights)
        speed, score = measure(decoder, sources, references)
        decoder.options = SearchOptions(arguments.pop_limit)
        slow, other = measure(decoder, sources, references)
        figures = [f"{speed:,.0f}", f"{slow:,.0f}", f"{speed / slow:.1f}"]
        rows.append([system, *figures, f"{score:.2f}", f"{other:.2f}"])
    limited = f"at pop limit {arguments.pop_limit}"
    header = ["system", "words a CPU second", limited, "times", "BLEU", limited]
    print_table(str(arguments.experiment), header, rows)


if __name__ == "__main__":
    main()
