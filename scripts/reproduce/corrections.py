"""What a glossary, an update and an export do, and how well the confidence ranks translations.

It takes the models that `scripts.reproduce.raw_text` left in --runs. New pairs are from dev.
"""

import argparse
import shutil
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from sacrebleu import CHRF

import scfg_sampler as scfg
from scripts.corpora import add_data_argument
from scripts.processes import measure
from scripts.processes import scfg as command
from scripts.reproduce.raw_text import GROUPS
from scripts.tables import print_table

N_PAIRS, N_UPDATES, N_TERMS = 50, 20, 300


class Task:
    def __init__(self, name: str, arguments: argparse.Namespace) -> None:
        self.name, self.model = name, arguments.runs / f"{name}-seed{arguments.seed}"
        self.train, self.dev, (self.sources, self.references) = (
            [
                scfg.read_sentences(arguments.data / "raw" / name / f"{part}.{s}")
                for s in name.split("-")
            ]
            for part in ("train", "dev", "test")
        )
        self.new_pairs = [pair for pair in zip(*self.dev, strict=True) if all(pair)]

    def translated(self, model: Path, **options) -> list[str]:
        return list(scfg.load_model(model).translator(**options).translate_all(self.sources))

    def chrf(self, texts: list[str]) -> float:
        return scfg.score(texts, [self.references], metrics=["chrf"])["chrf"].value


def words(line: str) -> set[str]:
    return {word for word in line.lower().split() if word.isalpha()}


def glossary_of(task: Task) -> dict[str, str]:
    """Long words of the test set, each with the reference's word that goes with it most."""
    counts, together = [Counter(), Counter()], defaultdict(Counter)
    for pair in zip(task.sources, task.references, strict=True):
        source, target = ({w for w in line.split() if w.isalpha() and len(w) > 4} for line in pair)
        counts[0].update(source)
        counts[1].update(target)
        for word in source:
            together[word].update(target)
    dice = sorted(
        (-2 * n / (counts[0][f] + counts[1][e]), -n, f, e)
        for f, others in together.items()
        for e, n in others.items()
        if n >= 3
    )
    return {f: e for score, _, f, e in reversed(dice[:N_TERMS]) if score <= -0.5}


def rank_correlation(first: list[float], second: list[float]) -> float:
    """Spearman's, with the mean rank for ties."""
    ranks = [
        sum(np.searchsorted(np.sort(x), x, side) for side in ("left", "right"))
        for x in (first, second)
    ]
    return float(np.corrcoef(*ranks)[0, 1])


def using(task: Task, _: Path) -> list[float]:
    translator = scfg.load_model(task.model).translator()
    lines = [
        n for n, pair in enumerate(zip(task.sources, task.references, strict=True)) if all(pair)
    ]
    found = list(translator.explain_all(task.sources))
    scores = [CHRF().sentence_score(found[n].text, [task.references[n]]).score for n in lines]
    lists = translator.decoder.decode_all([task.sources[n] for n in lines])
    plain = [best.scores[0] / max(len(best.source), 1) for best in lists]
    terms = glossary_of(task)
    texts = task.translated(task.model, glossary=terms.items())
    obeyed = [
        terms[word].lower() in text.lower()
        for source, text in zip(task.sources, texts, strict=True)
        for word in source.split()
        if word in terms
    ]
    return [
        rank_correlation([found[n].confidence for n in lines], scores),
        rank_correlation(plain, scores),
        100 * np.mean(obeyed),
        task.chrf(texts) - task.chrf([each.text for each in found]),
    ]


def updating(task: Task, scratch: Path) -> list[float]:
    model, pairs = shutil.copytree(task.model, scratch / task.name), task.new_pairs[:N_PAIRS]
    before, files = task.translated(model), [scratch / "source", scratch / "target"]
    for file, side in zip(files, zip(*pairs, strict=True), strict=True):
        file.write_text("\n".join(side), "utf-8")
    usage = measure(command("update", model, "--source", files[0], "--target", files[1]))
    after, translator = task.translated(model), scfg.load_model(model).translator()
    n_back = sum(translator.translate(source) == dict(pairs)[source] for source, _ in pairs)
    known = set().union(*map(words, task.train[0]))
    taught = {w: words(e) for f, e in pairs for w in words(f) - known - words(e)}
    uses = [(w, n) for n, line in enumerate(task.sources) for w in words(line) & taught.keys()]
    marks = [
        {word.mark for word in translator.explain(task.sources[n]).words if word.text.lower() == w}
        for w, n in uses
    ]
    n_translated = sum(
        "unknown" not in own and w not in words(after[n]) and bool(taught[w] & words(after[n]))
        for (w, n), own in zip(uses, marks, strict=True)
    )
    changed = 100 * np.mean(np.not_equal(before, after))
    return [n_back, len(uses), n_translated, changed, usage.cpu_seconds]


def drifting(task: Task, scratch: Path) -> list[float]:
    """The fresh model is tuned on the dev pairs that neither has learned."""
    model, pairs = shutil.copytree(task.model, scratch / "updated"), task.new_pairs
    first, n_learned = task.chrf(task.translated(model)), N_PAIRS * N_UPDATES
    for start in range(0, n_learned, N_PAIRS):
        scfg.update(model, pairs[start : start + N_PAIRS])
    sources, references = map(list, zip(*pairs[n_learned:], strict=True))
    whole = [*zip(*task.train, strict=True), *pairs[:n_learned]]
    scfg.train(whole, scratch / "fresh", dev=scfg.EvaluationSet(sources, [references]))
    return [first, *(task.chrf(task.translated(each)) for each in (model, scratch / "fresh"))]


def exporting(task: Task, scratch: Path) -> list[float]:
    file, line = scfg.export_model(task.model, scratch / "model"), scratch / "line"
    line.write_text(task.sources[0], "utf-8")
    starts = [
        measure(command("translate", file, "--input", line), stdout=subprocess.DEVNULL)
        for _ in range(5)
    ]
    own = scfg.load_model(task.model).translator()
    texts = zip(task.sources, task.translated(file), task.translated(task.model), strict=True)
    n_other = sum(a != b and own.explain(source).origin != "stored" for source, a, b in texts)
    return [file.stat().st_size / 1e6, np.median([each.wall_seconds for each in starts]), n_other]


PARTS = {
    using: ["confidence's ρ", "model score's ρ", "terms obeyed, %", "chrF gained"],
    updating: ["come back", "uses of new words", "translated", "lines changed, %", "CPU s"],
    drifting: ["chrF", f"after {N_UPDATES} updates", "trained afresh"],
    exporting: ["MB", "seconds to the first line", "lines that differ"],
}


def main() -> None:
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument(
        "--tasks", nargs="+", default=[t for group in GROUPS.values() for t in group]
    )
    add_data_argument(parser)
    arguments = parser.parse_args()
    for name in arguments.only:
        rows = []
        for task in arguments.tasks:
            with tempfile.TemporaryDirectory() as scratch:
                rows.append(parts[name](Task(task, arguments), Path(scratch)))
        named = zip([*arguments.tasks, "mean"], [*rows, np.mean(rows, axis=0)], strict=True)
        cells = ([task, *(f"{x:.4g}" for x in row)] for task, row in named)
        print_table(name, ["task", *PARTS[parts[name]]], cells)


if __name__ == "__main__":
    main()
