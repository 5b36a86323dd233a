"""Checks `score_trees` against evalb (Sekine and Collins), on random trees for a real treebank.

evalb counts every bracket, so it is given trees that nltk has pruned and rid of unary nodes.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from nltk import Tree

import scfg_sampler as scfg
from scfg_sampler.trees.protocol import PUNCTUATION
from scfg_sampler.trees.splitting import split_by_distance
from scripts.tables import print_table

PARAMETERS = "LABELED 0\nMAX_ERROR 0\nCUTOFF_LEN 9999\n"
MOST_WORDS = 100  # evalb's arrays are fixed


def pruned(tree: Tree, gold_tags: list[str], dropped: set[str]) -> Tree | None:
    """Takes a tag from `gold_tags` for each word."""
    if isinstance(tree[0], str):
        return None if gold_tags.pop(0) in dropped else Tree("W", ["w"])
    children = [kept for child in tree if (kept := pruned(child, gold_tags, dropped))]
    return Tree("X", children) if len(children) > 1 else next(iter(children), None)


def evalb_counts(evalb: Path, pairs: list[tuple[Tree, Tree]]) -> np.ndarray:
    """For each sentence: the brackets that match, the gold ones and the predicted ones."""
    with tempfile.TemporaryDirectory() as folder:
        sides = zip(*pairs, strict=True)
        texts = ["".join(f"{tree.pformat(sys.maxsize)}\n" for tree in side) for side in sides]
        paths = [Path(folder, name) for name in ("parameters", "gold", "predicted")]
        for path, text in zip(paths, [PARAMETERS, *texts], strict=True):
            path.write_text(text)
        printed = subprocess.run([evalb, "-p", *paths], capture_output=True, text=True).stdout
    return np.array([line.split()[5:8] for line in printed.splitlines()[3 : 3 + len(pairs)]], int)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="with a tree on each line")
    parser.add_argument("--evalb", type=Path, required=True, help="the binary")
    arguments = parser.parse_args()
    gold, random = scfg.read_trees(arguments.treebank), np.random.default_rng(0)
    distances = (random.random(len(tree.words)).tolist() for tree in gold)
    predicted = [
        scfg.Bracketing(tree.words, split_by_distance(each, "biased"))
        for tree, each in zip(gold, distances, strict=True)
    ]
    not_words = {"-NONE-", "CODE"}
    trees = map(Tree.fromstring, scfg.read_sentences(arguments.treebank))
    trees = [tree for tree in trees if {tag for _, tag in tree.pos()} - not_words]
    rows = []
    for rule, tags in PUNCTUATION.items():
        pairs = []
        for tree, guess in zip(trees, predicted, strict=True):
            all_tags = [tag for _, tag in tree.pos()]
            word_tags = [tag for tag in all_tags if tag not in not_words]
            kept = pruned(tree, all_tags, not_words | tags)
            if kept and 2 <= len(kept.leaves()) <= MOST_WORDS:
                pairs.append((kept, pruned(guess.to_nltk(), word_tags, tags)))
        counts = evalb_counts(arguments.evalb, pairs)
        for whole_sentence in (False, True):
            right, *sizes = (counts - (not whole_sentence)).T
            total = sum(sizes)
            by_sentence = np.where(total, 200 * right / np.maximum(total, 1), 100)
            theirs = [by_sentence.mean(), 200 * right.sum() / total.sum()]
            options = {"punctuation": rule, "min_words": 2, "max_words": MOST_WORDS}
            score = scfg.score_trees(
                gold, {"": predicted}, whole_sentence=whole_sentence, **options
            )
            ours = [score[""].sentence_f1, score[""].corpus_f1]
            rows.append([rule, str(whole_sentence), *(f"{x:.6f}" for x in (*ours, *theirs))])
    header = ["punctuation", "whole sentence", "sentence F1", "corpus F1", "evalb's", "evalb's"]
    print_table(arguments.treebank.name, header, rows)
    sys.exit(any(row[2:4] != row[4:] for row in rows))


if __name__ == "__main__":
    main()
