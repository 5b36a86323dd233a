"""Checks that cdec, Moses or Joshua, given an exported grammar, scores translations as we do.

cdec must find our best derivation, with the same features and total. The others search differently,
so theirs may be any of our k-best list. Joshua is run without a language model. It and Moses have
their own rules for copying a word, so sentences in which we copy one are left out for them.
"""

import argparse
import math
import re
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path

from scfg_sampler import read_sentences, run_grammar
from scfg_sampler.grammar._reader import MOSES_PROBABILITIES
from scfg_sampler.grammar.escaping import ESCAPES
from scfg_sampler.translation.decoder.weights import default_weights, write_weights
from scripts.corpora import add_data_argument, corpus_options, training_files
from scripts.processes import scfg

TOLERANCE = 1e-3  # Joshua prints three decimals
POP_LIMIT = 2000
KBEST = {"cdec": 1, "moses": 5000, "joshua": 5000}
MAX_WORDS = 12
SYNTAX = ["[X]", "[X,1]", "[1]", "|||", "<s>", "</s>"]
LN10 = math.log(10)

Features = dict[str, float]
Best = tuple[list[str], Features]


def run(command: list[str], folder: Path, lines: list[str] | None = None) -> list[str]:
    text = "".join(f"{line}\n" for line in lines or [])
    done = subprocess.run(command, cwd=folder, input=text, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout.split("\n")[:-1]


def parse(line: str, format: str) -> Best:
    rest, features, total = line.rsplit("|||", 2)
    values = {"total": float(total)}
    for name, numbers in re.findall(r"(\S+)=((?: ?[-+.\de]+(?= |$))+)", features):
        names = MOSES_PROBABILITIES if name == "TranslationModel0" else [name]
        values |= zip(names, map(float, numbers.split()), strict=True)
    return list(map(ESCAPES[format].unescape, rest.split()[2:])), values


def cdec(program: str, folder: Path, lines: list[str], _: Features) -> list[Best]:
    command = [program, "--formalism=scfg", "--grammar=g.gz", "-w", "weights", "-k", "1"]
    command += ["--add_pass_through_rules", "-F", "WordPenalty", "-F", "KLanguageModel lm.arpa"]
    command += ["-K", str(POP_LIMIT), "-S", "10"]
    return [parse(line, "cdec") for line in run(command, folder, lines)]


def moses(program: str, folder: Path, lines: list[str], weights: Features) -> list[Best]:
    export = ["--format=moses", "--lm=lm.arpa", "--weights=weights", "--out=moses.gz"]
    run(scfg("grammar", "g.gz", *export), folder)
    command = [program, "-f", "moses.ini", "-n-best-list", "best", "1", "-cbp", str(POP_LIMIT)]
    run([*command, "-feature-overwrite", "TranslationModel0 table-limit=0"], folder, lines)
    results = []
    for words, values in (parse(line, "moses") for line in read_sentences(folder / "best")):
        values = {name.removeprefix("TranslationModel0_"): value for name, value in values.items()}
        values |= {name: -values[name] / LN10 for name in MOSES_PROBABILITIES}
        values |= {"LanguageModel": values.pop("LM0") / LN10}
        values |= {"WordPenalty": values.pop("WordPenalty0") / LN10}
        values |= {"Glue": values.pop("TranslationModel1")}
        results.append((words, without_ends(values, weights)))
    return results


def joshua(program: str, folder: Path, lines: list[str], weights: Features) -> list[Best]:
    run(scfg("grammar", "g.gz", "--format=joshua", "--out=joshua.gz"), folder)
    settings = [
        "tm = thrax -owner pt -maxspan 10 -path joshua.gz",
        "tm = thrax -owner glue -maxspan -1 -path joshua.glue",
        "feature-function = WordPenalty",
        "output-format = %i ||| %s ||| %f ||| %c",
        f"pop-limit = {POP_LIMIT}",
        f"tm_glue_0 {weights['Glue']}",
        "feature-function = OOVPenalty",
        "OOVPenalty 1",
    ]
    (folder / "config").write_text("\n".join([*settings, *read_sentences(folder / "weights")]))
    results = [parse(line, "joshua") for line in run([program, "-c", "config"], folder, lines)]
    for _, values in results:
        values["Glue"] = values.pop("tm_glue_0")
    return [(words, without_ends(values, weights)) for words, values in results]


def without_ends(values: Features, weights: Features) -> Features:
    """Moses and Joshua count <s> and </s> as words, and glue the first phrase too."""
    extra = {"WordPenalty": -2 / LN10, "Glue": 1.0}
    extra["total"] = sum(weights[name] * value for name, value in extra.items())
    return values | {name: values[name] - value for name, value in extra.items()}


DECODERS = {"cdec": cdec, "moses": moses, "joshua": joshua}


def agree(ours: Best, theirs: Best, decoder: str) -> bool:
    names = {*ours[1], *theirs[1]} - ({"LanguageModel_OOV"} if decoder == "moses" else set())
    gaps = (abs(ours[1].get(name, 0) - theirs[1].get(name, 0)) for name in names)
    return ours[0] == theirs[0] and max(gaps) <= TOLERANCE


def prepare(folder: Path, data: Path, name: str, n_sentences: int) -> list[str]:
    """Writes the model, with a dictionary of words that look like syntax, and returns the input."""
    dev = read_sentences(data / name / f"dev.{name.split('-')[1]}")
    sentences = [line for line in dev if len(line.split()) <= MAX_WORDS][:n_sentences]
    sentences += [f"{word} {line}" for word, line in zip(SYNTAX, sentences, strict=False)]
    (folder / "input").write_text("\n".join(sentences), "utf-8")
    entries = zip(SYNTAX, reversed(SYNTAX), strict=True)
    (folder / "dictionary").write_text("".join(f"{f}\t{e}\n" for f, e in entries))
    run(scfg("sample", *corpus_options(data, name), "--iters=10", "--out=run"), folder)
    run(scfg("grammar", "run", "--dictionary=dictionary", "--filter=input", "--out=g.gz"), folder)
    run(scfg("lm", training_files(data, name)[1], "--out=lm.arpa"), folder)
    return sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decoder", choices=DECODERS)
    parser.add_argument("program", type=Path, help="its binary, or its launcher")
    parser.add_argument("--corpus", default="multi30k-de-en")
    parser.add_argument("--sentences", type=int, default=100)
    add_data_argument(parser)
    arguments = parser.parse_args()
    name = arguments.decoder
    command = scfg("translate", "--grammar=g.gz", "--weights=weights", f"--kbest={KBEST[name]}")
    command += [f"--pop-limit={POP_LIMIT}", "--span-limit=10"]
    command += ["--lm=lm.arpa"] * (name != "joshua")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        lines = prepare(folder, arguments.data.resolve(), arguments.corpus, arguments.sentences)
        weights = default_weights(run_grammar(folder / "run").feature_names) | {"Dictionary": 0.5}
        if name == "moses":  # which has no such feature
            weights["LanguageModel_OOV"] = 0
        write_weights(weights, folder / "weights")
        found = groupby(run(command, folder, lines), key=lambda line: line.partition(" ")[0])
        ours = dict(zip(lines, (list(kbest) for _, kbest in found), strict=True))
        lines = [line for line in ours if name == "cdec" or "PassThrough" not in ours[line][0]]
        escaped = [" ".join(map(ESCAPES[name].escape, line.split(" "))) for line in lines]
        theirs = DECODERS[name](str(arguments.program.resolve()), folder, escaped, weights)

    n_alike = n_best = 0
    for line, their in zip(lines, theirs, strict=True):
        kbest = (parse(each, "cdec") for each in ours[line])
        if any(agree(our, their, name) for our in kbest):
            n_alike += 1
            n_best += their[1]["total"] > parse(ours[line][0], "cdec")[1]["total"] - TOLERANCE
        else:
            print(f"ours: {ours[line][0]}\n{name}: {their}")
    print(
        f"{n_alike} of {len(lines)} translations agree in text, features and total. "
        f"{n_best} score as well as our best."
    )
    sys.exit(n_alike != len(lines))


if __name__ == "__main__":
    main()
