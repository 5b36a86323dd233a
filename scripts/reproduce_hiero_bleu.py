"""Tunes a Hiero system with several seeds, and prints its dev and test BLEU.

The 4-gram model, the grammar (filtered to dev and test) and each seed's weights are kept in --work.
"""

import argparse
import time
from pathlib import Path
from statistics import mean

from corpora import add_data_argument, training_files

from scfg_sampler.base.threads import available_cores
from scfg_sampler.corpus.reader import read_corpus
from scfg_sampler.grammar.hiero import extract_hiero
from scfg_sampler.grammar.selection import filter_rules
from scfg_sampler.grammar.store import open_grammar, save_grammar
from scfg_sampler.translation.arpa import read_arpa, write_arpa
from scfg_sampler.translation.decoder import Decoder, SearchOptions
from scfg_sampler.translation.kneser_ney import estimate_lm
from scfg_sampler.translation.parallel_text import read_parallel
from scfg_sampler.translation.scoring import bleu
from scfg_sampler.translation.tuning import METHODS, TuningSettings, tune
from scfg_sampler.translation.weights import write_weights


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    add = parser.add_argument
    add("corpus", help="a folder of --data that also has {dev,test}.{SRC,TGT}")
    add("--work", type=Path, required=True)
    add("--span", type=int, default=10, help="the limit in both extraction and decoding")
    add("--loose", action="store_true", help="let phrases have unaligned words at their edges")
    add("--method", choices=list(METHODS), default=TuningSettings.method)
    add("--seeds", type=int, nargs="+", default=[1, 2, 3])
    add("--pop-limit", type=int, default=SearchOptions.pop_limit)
    add("--tuning-pop-limit", type=int, default=SearchOptions.pop_limit)
    add("--threads", type=int, default=available_cores())
    add("--dev-only", action="store_true", help="leave the test set undecoded")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    name, span, threads = arguments.corpus, arguments.span, arguments.threads
    dev, test = (
        read_parallel([arguments.data / name / f"{part}.{side}" for side in name.split("-")[1:]])
        for part in ("dev", "test")
    )
    lm_path = arguments.work / f"{name}.arpa"
    grammar_path = arguments.work / f"{name}.{span}.{'loose' if arguments.loose else 'tight'}.npz"
    if not (lm_path.exists() and grammar_path.exists()):
        corpus = read_corpus(*training_files(arguments.data, name))
        write_arpa(estimate_lm(corpus, order=4), lm_path)
        grammar = extract_hiero(corpus, max_span=span, tight=not arguments.loose, coherent=True)
        save_grammar(filter_rules(grammar, dev[0] + test[0]), grammar_path)
    grammar, lm = open_grammar(grammar_path), read_arpa(lm_path)

    print("seed", "dev BLEU", "length ratio", "passes", "tuning CPU s", "test BLEU", sep="\t")
    rows = []
    for seed in arguments.seeds:
        decoder = Decoder(grammar, lm, None, SearchOptions(arguments.tuning_pop_limit, span))
        start = time.process_time()
        tuned = tune(decoder, dev[0], dev[1:], method=arguments.method, seed=seed, threads=threads)
        row = [tuned.bleu, tuned.best.length_ratio, len(tuned.passes), time.process_time() - start]
        write_weights(
            tuned.weights, grammar_path.with_suffix(f".{arguments.method}.{seed}.weights")
        )
        if not arguments.dev_only:
            decoder = Decoder(grammar, lm, tuned.weights, SearchOptions(arguments.pop_limit, span))
            texts = [each.texts[0] for each in decoder.decode_all(test[0], threads=threads)]
            row.append(bleu(texts, test[1:]))
        rows.append(row)
        print(seed, *(f"{value:.4g}" for value in row), sep="\t", flush=True)
    print("mean", *(f"{mean(column):.4g}" for column in zip(*rows, strict=True)), sep="\t")


if __name__ == "__main__":
    main()
