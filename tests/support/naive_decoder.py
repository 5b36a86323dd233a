"""Back-off scoring and exhaustive decoding, straight from their definitions."""

import math
from collections import Counter
from functools import cache
from itertools import product

from scfg_sampler import load_grammar


def random_arpa(rng, words, order):
    """The text of a model that is pruned at random, so it lacks some contexts and suffixes."""
    tables = [{(word,) for word in ("<unk>", "<s>", "</s>", *words)}]
    for n in range(2, order + 1):
        tables.append(
            {
                (rng.choice(["<s>", *words]), *rng.choices(words, k=n - 2), last)
                for last in rng.choices(["</s>", "<unk>", *words, *words], k=3 * len(words) * n)
            }
        )
    entries = {
        ngram: (-rng.randint(1, 24) / 8, -rng.choice([0, 0, 1, 3, -1]) / 8 * (n < order))
        for n, table in enumerate(tables, 1)
        for ngram in sorted(table)
    }
    lines = ["\\data\\", *(f"ngram {n}={len(table)}" for n, table in enumerate(tables, 1))]
    for n, table in enumerate(tables, 1):
        lines += ["", f"\\{n}-grams:"]
        for ngram in sorted(table):
            probability, backoff = entries[ngram]
            lines.append(f"{probability}\t{' '.join(ngram)}" + (f"\t{backoff}" if backoff else ""))
    return "\n".join([*lines, "", "\\end\\", ""]), entries


def sentence_score(entries, words):
    def predict(context, word):
        if (*context, word) in entries:
            return entries[*context, word][0]
        return entries.get(context, (0, 0))[1] + predict(context[1:], word)

    padded = ("<s>", *(word if (word,) in entries else "<unk>" for word in words), "</s>")
    return sum(predict(padded[:i], padded[i]) for i in range(1, len(padded)))


def all_derivations(rules, entries, words, span_limit):
    """(text, features) for every derivation. No unary rules may form a cycle."""

    def matches(symbols, labels, start, end):
        if not symbols or start == end:
            return [()] if not symbols and start == end else []
        if isinstance(symbols[0], str):
            return (
                matches(symbols[1:], labels, start + 1, end) if words[start] == symbols[0] else []
            )
        return [
            (part, *rest)
            for split in range(start + 1, end + 1)
            for rest in matches(symbols[1:], labels[1:], split, end)
            for part in phrases(labels[0], start, split)
        ]

    @cache
    def phrases(label, start, end):
        found = [((words[start],), {"PassThrough": 1})] if (label, end - start) == ("X", 1) else []
        for rule in rules:
            if rule.head == label and end - start <= span_limit:
                for parts in matches(rule.source, rule.labels, start, end):
                    pieces = [(s,) if isinstance(s, str) else parts[s - 1][0] for s in rule.target]
                    found.append((sum(pieces, ()), total(rule.features, *(f for _, f in parts))))
        return found

    labels = {"X", *(rule.head for rule in rules)}

    @cache
    def glued(end):
        if end == 0:
            return [((), {"Glue": -1})]
        return [
            (before + text, total(so_far, features, {"Glue": 1}))
            for start, label in product(range(end), labels)
            for (before, so_far), (text, features) in product(
                glued(start), phrases(label, start, end)
            )
        ]

    return [
        (" ".join(text), total(features, word_features(entries, text)))
        for text, features in glued(len(words))
    ]


def word_features(entries, words):
    return {
        "LanguageModel": sentence_score(entries, words),
        "LanguageModel_OOV": sum((word,) not in entries for word in words),
        "WordPenalty": -len(words) / math.log(10),
    }


def total(*vectors):
    result = Counter()
    for vector in vectors:
        result.update(vector)
    return result


def random_rule(rng, labels):
    source = rng.choices(["a", "b", "a", "b", None, None, None], k=rng.randint(1, 5))
    head, tails = rng.choice(labels), rng.choices(labels, k=source.count(None))
    if source == [None] and head >= tails[0]:
        return random_rule(rng, labels)
    names = [f"[{label},{number}]" for number, label in enumerate(tails, 1)]
    target = names + rng.choices(["A", "B", "C", "a", "new"], k=rng.randint(0, 2))
    rng.shuffle(target)
    source = [word or names.pop(0) for word in source]
    features = f"F={rng.uniform(-2, 2):.3f} G={rng.uniform(0, 1):.3f}"
    return f"[{head}] ||| {' '.join(source)} ||| {' '.join(target)} ||| {features}\n"


def random_grammar(rng, labels, path):
    path.write_text("".join(sorted({random_rule(rng, labels) for _ in range(8 * len(labels))})))
    return load_grammar(path, "cdec")
