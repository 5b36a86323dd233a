"""Small grammars, and views of them that can be compared."""

import random

from scfg_sampler.grammar.formats import load_grammar


def grammar_of(folder, text, format=None):
    path = folder / "given"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_grammar(path, format)


def shapes(grammar):
    return [(r.head, r.source, r.target, r.labels, r.links) for r in grammar]


def random_rules(seed, n_rules=300, words="abcde"):
    """cdec lines with labels, reordering, empty targets, links and counts, some of them tied."""
    rng = random.Random(seed)
    lines = []
    for _ in range(n_rules):
        source, target = [], rng.choices("uvw", k=rng.randrange(3))
        for _ in range(rng.randint(1, 5)):
            if rng.random() < 0.3:
                number = 1 + sum(len(symbol) > 1 for symbol in source)
                source.append(f"[{rng.choice(['X', 'S', 'A+B'])},{number}]")
                target.append(source[-1])
            else:
                source.append(rng.choice(words))
        rng.shuffle(target)
        links = [
            f"{i}-{j}"
            for i, f in enumerate(source)
            for j, e in enumerate(target)
            if len(f + e) == 2 and rng.random() < 0.5
        ]
        values = f"CountEF={rng.randint(1, 30) / 10} Other={rng.uniform(-9, 9):.4f}"
        fields = [f"[{rng.choice('XS')}]", " ".join(source), " ".join(target), values]
        lines.append(" ||| ".join([*fields, " ".join(links)]) + "\n")
    return "".join(lines)
