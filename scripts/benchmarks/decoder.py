"""Times the decoder beside cdec, with the same grammar, language model, weights and limits."""

import argparse
import statistics
import tempfile
from functools import partial
from pathlib import Path

from scfg_sampler import read_corpus, sample, write_cdec
from scfg_sampler.grammar.hiero import extract_hiero
from scfg_sampler.grammar.selection import filter_rules
from scfg_sampler.text.sentences import read_sentences
from scfg_sampler.translation.decoder.weights import default_weights, write_weights
from scfg_sampler.translation.lm.arpa import write_arpa
from scfg_sampler.translation.lm.kneser_ney import estimate_lm
from scripts.corpora import add_data_argument, training_files
from scripts.processes import Usage, measure, scfg

# The corpus, the grammar, and how many dev sentences cdec is given.
CASES = {
    "short-sampled": (
        "multi30k-de-en",
        lambda corpus: sample(corpus, schedule="type", iters=30).grammar,
        100,
    ),
    "short-hiero": ("multi30k-de-en", partial(extract_hiero, preset="tight"), 30),
    "long-sampled": (
        "kyoto-ja-en",
        lambda corpus: sample(corpus, schedule="type", iters=10, rules="plain").grammar,
        10,
    ),
}
N_SENTENCES = 1000
SPAN_LIMIT = "10"  # cdec's default


def prepare(case: str, arguments: argparse.Namespace, folder: Path) -> None:
    name, make_grammar, n_shared = CASES[case]
    data, n_shared = arguments.data, arguments.sentences or n_shared
    corpus = read_corpus(*training_files(data, name))
    sentences = read_sentences(data / name / f"dev.{name.split('-')[1]}")[:N_SENTENCES]
    folder.mkdir(parents=True, exist_ok=True)
    grammar = make_grammar(corpus)
    for part, lines in (("all", sentences), ("shared", sentences[:n_shared])):
        (folder / f"{part}.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")
        write_cdec(filter_rules(grammar, lines), folder / f"{part}.grammar")
    write_weights(default_weights(grammar.feature_names), folder / "weights")
    write_arpa(estimate_lm(corpus), folder / "lm.arpa")
    (folder / "cdec.ini").write_text(
        "formalism=scfg\ngrammar=shared.grammar\nadd_pass_through_rules=true\n"
        "feature_function=WordPenalty\nfeature_function=KLanguageModel lm.arpa\n"
    )


def decode(command: list[str], folder: Path, part: str) -> tuple[Usage, list[float]]:
    """The usage beyond that for no input, and each sentence's model score."""
    (folder / "none.txt").touch()
    usages = []
    for name in ("none", "none", part):  # the first fills caches
        with (folder / f"{name}.txt").open() as lines, (folder / "out").open("w") as out:
            usages.append(measure(command, stdin=lines, stdout=out, cwd=folder))
    scores = [float(line.rpartition("|||")[2]) for line in read_sentences(folder / "out")]
    return Usage(*(a - b for a, b in zip(usages[2], usages[1], strict=True))), scores


def compare(folder: Path, arguments: argparse.Namespace) -> None:
    pop_limit = str(arguments.pop_limit)

    def ours(part: str, threads: int) -> list[str]:
        model = [f"--grammar={part}.grammar", "--lm=lm.arpa", "--weights=weights"]
        limits = ["--pop-limit", pop_limit, "--span-limit", SPAN_LIMIT]
        return scfg("translate", *model, "--kbest=1", *limits, "--threads", threads)

    runs = {"ours": (ours("shared", 1), "shared")}
    if arguments.cdec:
        options = ["-c", "cdec.ini", "-w", "weights", "-K", pop_limit, "-S", SPAN_LIMIT, "-k", "1"]
        runs["cdec"] = ([arguments.cdec.resolve(), *options, "--quiet"], "shared")
    runs |= {f"ours, {n} thread(s)": (ours("all", n), "all") for n in arguments.threads}
    for label, (command, part) in runs.items():
        usage, scores = decode(command, folder, part)
        n_words = len((folder / f"{part}.txt").read_bytes().split())
        print(
            f"  {label:20}{len(scores):5} sentences {n_words / usage.cpu_seconds:8,.0f} words "
            f"a CPU second {n_words / usage.wall_seconds:8,.0f} a second   "
            f"mean score {statistics.mean(scores):.5f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cdec", type=Path, help="the path of cdec's binary")
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--pop-limit", type=int, default=200)
    parser.add_argument("--sentences", type=int, help="how many cdec is given")
    parser.add_argument("--threads", type=int, nargs="*", default=[1, 2])
    parser.add_argument("--keep", type=Path, help="a folder in which models are kept and reused")
    add_data_argument(parser)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for case in arguments.only:
            folder = (arguments.keep or Path(scratch)) / case
            if not (folder / "cdec.ini").exists():
                prepare(case, arguments, folder)
            print(case)
            compare(folder, arguments)


if __name__ == "__main__":
    main()
