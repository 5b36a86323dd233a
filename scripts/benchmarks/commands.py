"""CPU time and peak memory of every command and of its library call, at several sizes of input.

Each is a whole process, with its imports, reading and writing. Later stages use what earlier ones
wrote, so --only needs a --work folder that a whole run has filled.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import scfg_sampler
from scfg_sampler.storage.outputs import write_lines
from scripts.corpora import add_data_argument, training_files
from scripts.processes import measure, scfg
from scripts.tables import print_table

CORPUS = "--source f --target e --alignment a"
READ = "read_corpus('f', 'e', 'a')"
MODEL = "--grammar run/grammar.gz --lm lm --span-limit 10 --threads 1"
DECODER = (
    "Decoder(load_grammar('run/grammar.gz'), read_arpa('lm'), options=SearchOptions(span_limit=10))"
)
TINY = "--size tiny --epochs 1 --overwrite --threads 1"

# The command, and the same job in Python. See `write_inputs` for the files.
STAGES = {
    "start": ("sample --help", "pass"),
    "tokenize": ("tokenize en e", "TextSteps(('en', 'en')).target.apply_all(read_sentences('e'))"),
    "align": ("align --source f --target e", "write_links(align(read_unaligned('f', 'e')), 'out')"),
    "sample": (
        f"sample {CORPUS} --iters 20 --out run --overwrite",
        f"sample({READ}, iters=20, out='run', overwrite=True)",
    ),
    "grammar, to Moses": (
        "grammar run --format moses --out moses.gz",
        "write_grammar(run_grammar('run'), 'moses.gz', 'moses')",
    ),
    "grammar, filtered": (
        "grammar run/grammar.gz --filter dev.f",
        "write_cdec(filter_rules(load_grammar('run/grammar.gz'), read_sentences('dev.f')), 'out')",
    ),
    "show, rules": ("show run --word the", "run_grammar('run').find('the').top(20)"),
    "show, a sentence": ("show run --sentence 9", "print(run_derivations('run')[8])"),
    "plot": ("plot run --out plot.png", "plot_runs(['run'], 'plot.png')"),
    "report": ("report run", "write_report('run')"),
    "hiero": (
        f"hiero {CORPUS} --preset tight",
        f"write_cdec(extract_hiero({READ}, preset='tight'), '/dev/stdout')",
    ),
    "lm": ("lm e --out lm", "write_arpa(estimate_lm('e'), 'lm')"),
    "translate": (
        f"translate {MODEL}",
        f"list({DECODER}.decode_all(read_sentences('dev.f'), threads=1))",
    ),
    "tune": (
        f"tune {MODEL} --dev dev.f dev.e --passes 3",
        f"tune({DECODER}, read_sentences('dev.f'), [read_sentences('dev.e')], passes=3, threads=1)",
    ),
    "score": (
        "score tenth.system -r tenth.e",
        "score(read_sentences('tenth.system'), [read_sentences('tenth.e')])",
    ),
    "experiment": (
        f"experiment {CORPUS} --dev dev.f dev.e --test dev.f dev.e --systems type --iters 20 "
        "--tune-passes 3 --threads 1",
        f"run_experiment({READ}, dev=['dev.f', 'dev.e'], test=['dev.f', 'dev.e'], systems='type', "
        "iters=20, tune_passes=3, threads=1)",
    ),
    "trees score": (
        "trees score trees --gold gold",
        "score_trees(read_trees('gold'), {'': read_trees('trees')})",
    ),
    "trees consensus": (
        "trees consensus run --samples 5",
        "list(map(str, run_trees('run', samples=5)))",
    ),
    "nmt train": (
        f"nmt train --source tenth.f --target tenth.e --out nmt {TINY}",
        "train_nmt(read_sentences('tenth.f'), read_sentences('tenth.e'), 'nmt', size='tiny', "
        "epochs=1, overwrite=True)",
    ),
    "nmt translate": ("nmt translate nmt", "load_nmt('nmt').translate(read_sentences('dev.f'))"),
    "nmt parse": (
        "nmt parse nmt --target tenth.e",
        "list(map(str, load_nmt('nmt').parse(read_sentences('tenth.e'))))",
    ),
    "nmt perplexity": (
        "nmt perplexity nmt --target tenth.e --source tenth.f",
        "load_nmt('nmt').perplexity(read_sentences('tenth.e'), read_sentences('tenth.f'))",
    ),
}


def write_inputs(arguments: argparse.Namespace, divisor: int, folder: Path) -> int:
    """The corpus's first pairs, and as large a share of its dev set. Returns the pairs' number."""
    read_sentences, read_trees = scfg_sampler.read_sentences, scfg_sampler.read_trees
    sides = [read_sentences(path) for path in training_files(arguments.data, arguments.corpus)]
    n_pairs = len(sides[0]) // divisor
    for name, lines in zip("fea", sides, strict=True):
        write_lines(folder / name, lines[:n_pairs])
        write_lines(folder / f"tenth.{name}", lines[: n_pairs // 10])
    for name, language in zip("fe", arguments.corpus.split("-")[1:], strict=True):
        lines = read_sentences(arguments.data / arguments.corpus / f"dev.{language}")
        write_lines(folder / f"dev.{name}", lines[: len(lines) // divisor])
    # Stands in for a system's output: the reference, with its first words last.
    rotated = (line.split()[3:] + line.split()[:2] for line in sides[1][: n_pairs // 10])
    write_lines(folder / "tenth.system", map(" ".join, rotated))
    treebank = arguments.data / "trees" / "gum-silver" / "train.ptb.gz"
    for name, trees in {"gold": read_sentences(treebank), "trees": read_trees(treebank)}.items():
        write_lines(folder / name, map(str, islice(cycle(trees), n_pairs // 10)))
    return n_pairs


def time_stage(stage: str, call: str, folder: Path) -> str:
    line, code = STAGES[stage]
    python = [sys.executable, "-c", f"from scfg_sampler import *\n{code}"]
    environment = os.environ | {"SCFG_CACHE_MB": "0", "OMP_NUM_THREADS": "1"}
    with (folder / "dev.f").open() as text:
        command = python if call == "python" else scfg(*shlex.split(line))
        usage = measure(command, cwd=folder, env=environment, stdin=text, stdout=subprocess.DEVNULL)
    cell = f"{usage.cpu_seconds:.1f} s, {usage.megabytes:,.0f} MB"
    print(folder.name, stage, call, cell, sep="\t", file=sys.stderr)
    return cell


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--corpus", default="hansards-fr-en")
    add("--divisors", type=int, nargs="+", default=[100, 10, 1], help="of the corpus's size")
    add("--calls", nargs="+", choices=("command", "python"), default=["command", "python"])
    add("--only", nargs="+", choices=STAGES, default=list(STAGES), metavar="STAGE")
    add("--work", type=Path, help="keeps the inputs and outputs (default: a temporary folder)")
    add_data_argument(parser)
    arguments = parser.parse_args()
    columns = {}
    with tempfile.TemporaryDirectory() as temporary:
        for divisor in arguments.divisors:
            folder = Path(arguments.work or temporary, f"{arguments.corpus}-{divisor}")
            # A process's peak memory counts its parent's at the fork, so this one must stay small.
            with ProcessPoolExecutor(1) as pool:
                n_pairs = pool.submit(write_inputs, arguments, divisor, folder).result()
            for call in arguments.calls:
                cells = [time_stage(stage, call, folder) for stage in arguments.only]
                columns[f"{n_pairs:,} pairs, {call}"] = cells
    rows = zip(arguments.only, *columns.values(), strict=True)
    print_table(arguments.corpus, ["stage", *columns], map(list, rows))


if __name__ == "__main__":
    main()
