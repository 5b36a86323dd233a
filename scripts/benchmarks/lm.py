"""Times `scfg lm` beside KenLM's lmplz, and compares their models' perplexity on the dev set."""

import argparse
import gzip
import tempfile
import time
from pathlib import Path

from scfg_sampler.text.sentences import read_sentences
from scfg_sampler.translation.lm.arpa import read_arpa
from scripts.corpora import add_data_argument, training_files
from scripts.processes import measure, scfg


def perplexity(path: Path, sentences: list[str]) -> float:
    import kenlm

    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    model = kenlm.Model(str(path), config)
    n_tokens = sum(len(sentence.encode().split()) + 1 for sentence in sentences)
    return 10 ** (-sum(map(model.score, sentences)) / n_tokens)


def compare(name: str, arguments: argparse.Namespace, scratch: Path) -> None:
    text, arpa = scratch / "text", scratch / "arpa"
    text.write_bytes(gzip.decompress(training_files(arguments.data, name)[1].read_bytes()))
    dev = read_sentences(arguments.data / name / f"dev.{name.split('-')[2]}")
    order = f"--order={arguments.order}"
    commands = {"scfg lm": scfg("lm", text, order, "--out", arpa)}
    if arguments.lmplz:
        files = [f"--text={text}", f"--arpa={arpa}", f"--temp_prefix={scratch}/"]
        commands["lmplz"] = [arguments.lmplz, order, "--memory=1G", *files]
    for label, command in commands.items():
        usage = min(measure(command) for _ in range(arguments.repeats))
        start = time.process_time()
        read_arpa(arpa)
        reading = time.process_time() - start
        print(
            f"{name:15} {label:8} {usage.cpu_seconds:5.2f} CPU s {usage.wall_seconds:5.2f} s "
            f"{usage.megabytes:5.0f} MB   perplexity {perplexity(arpa, dev):.5f}   "
            f"read_arpa {reading:.2f} CPU s",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lmplz", metavar="PATH", help="KenLM's estimator")
    parser.add_argument("--corpora", nargs="+", default=["multi30k-de-en", "kyoto-ja-en"])
    parser.add_argument("--order", type=int, default=4)
    parser.add_argument("--repeats", type=int, default=3, help="the quickest run is shown")
    add_data_argument(parser)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.corpora:
            compare(name, arguments, Path(scratch))


if __name__ == "__main__":
    main()
