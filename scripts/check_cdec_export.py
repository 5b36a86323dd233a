"""Checks that cdec, given an exported grammar, finds our decoder's translations and scores."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from corpora import add_data_argument, corpus_options, scfg, training_files

from scfg_sampler import run_grammar
from scfg_sampler.corpus.reader import read_sentences
from scfg_sampler.grammar.escaping import escape, unescape
from scfg_sampler.translation.weights import default_weights, write_weights

TOLERANCE = 1e-3  # cdec prints six significant digits
POP_LIMIT = 2000  # so wide that the two searches do not prune differently
MAX_WORDS = 12
SYNTAX = ["[X]", "[X,1]", "[1]", "|||", "<s>", "</s>"]

Best = tuple[list[str], dict[str, float]]


def run(command: list[str], folder: Path, lines: list[str] | None = None) -> list[str]:
    text = "".join(f"{line}\n" for line in lines or [])
    done = subprocess.run(command, cwd=folder, input=text, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout.split("\n")[:-1]


def parse(line: str) -> Best:
    rest, features, total = line.rsplit("|||", 2)
    values = {name: float(value) for name, value in (f.split("=") for f in features.split())}
    return list(map(unescape, rest.split()[2:])), values | {"total": float(total)}


def difference(ours: Best, theirs: Best) -> float:
    return max(abs(ours[1].get(name, 0) - theirs[1].get(name, 0)) for name in ours[1] | theirs[1])


def prepare(folder: Path, data: Path, name: str, n_sentences: int) -> list[str]:
    """Writes the model, with a dictionary of words that look like syntax, and returns the input."""
    dev = read_sentences(data / name / f"dev.{name.split('-')[1]}")
    sentences = [line for line in dev if len(line.split()) <= MAX_WORDS][:n_sentences]
    sentences += [f"{word} {line}" for word, line in zip(SYNTAX, sentences, strict=False)]
    (folder / "input").write_text("\n".join(sentences), "utf-8")
    entries = zip(SYNTAX, reversed(SYNTAX), strict=True)
    (folder / "dictionary").write_text("".join(f"{f}\t{e}\n" for f, e in entries))
    run(scfg("sample", *corpus_options(data, name), "--iters=10", "--out=run"), folder)
    weights = default_weights(run_grammar(folder / "run").feature_names)
    write_weights(weights | {"Dictionary": 0.5}, folder / "weights")
    run(scfg("grammar", "run", "--dictionary=dictionary", "--filter=input", "--out=g.gz"), folder)
    run(scfg("lm", training_files(data, name)[1], "--out=lm.arpa"), folder)
    return sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cdec", type=Path, help="the path of cdec's binary")
    parser.add_argument("--corpus", default="multi30k-de-en")
    parser.add_argument("--sentences", type=int, default=100)
    add_data_argument(parser)
    arguments = parser.parse_args()
    ours = scfg("translate", "--grammar=g.gz", "--lm=lm.arpa", "--weights=weights", "--kbest=1")
    theirs = [str(arguments.cdec.resolve()), "--formalism=scfg", "--grammar=g.gz", "-w", "weights"]
    theirs += ["--add_pass_through_rules", "-F", "WordPenalty", "-F", "KLanguageModel lm.arpa"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        lines = prepare(folder, arguments.data.resolve(), arguments.corpus, arguments.sentences)
        escaped = [" ".join(map(escape, line.split(" "))) for line in lines]
        our_lines = run([*ours, f"--pop-limit={POP_LIMIT}", "--span-limit=10"], folder, lines)
        their_lines = run([*theirs, "-K", str(POP_LIMIT), "-S", "10", "-k", "1"], folder, escaped)

    pairs = list(zip(map(parse, our_lines), map(parse, their_lines), strict=True))
    wrong = [pair for pair in pairs if pair[0][0] != pair[1][0] or difference(*pair) > TOLERANCE]
    for pair in wrong:
        print("ours: {}\ncdec: {}".format(*pair))
    print(
        f"{len(pairs) - len(wrong)} of {len(lines)} sentences agree in text, features and total. "
        f"The largest difference is {max(difference(*pair) for pair in pairs):.1g}."
    )
    sys.exit(len(pairs) - len(wrong) != len(lines))


if __name__ == "__main__":
    main()
