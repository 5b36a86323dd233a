"""Small sentence pairs, by hand and at random."""

from scfg_sampler import corpus_from_pairs


def corpus_of(*lines):
    return corpus_from_pairs(line.split("|||") for line in lines)


def random_pair(rng, max_words, vocabulary="ab"):
    """Mostly word for word, with inversions, unaligned words and many-to-many links."""
    n = rng.randint(1, max_words)
    order = list(range(n))
    for _ in range(rng.choice([0, 0, 1, 2, 3])):
        start, end = sorted(rng.choices(range(n + 1), k=2))
        order[start:end] = order[start:end][::-1]
    source = rng.choices(vocabulary, k=n)
    target = [source[i].upper() for i in order]
    links = {(i, j) for j, i in enumerate(order)}
    for _ in range(rng.choice([0, 0, 1, 2])):
        links.add((rng.randrange(n), rng.randrange(n)))
    if n > 1 and rng.random() < 0.2:
        links.remove(rng.choice(sorted(links)))
    if rng.random() < 0.25:
        at = rng.randint(0, n)
        source.insert(at, rng.choice(vocabulary))
        links = {(i + (i >= at), j) for i, j in links}
    if rng.random() < 0.25:
        at = rng.randint(0, n)
        target.insert(at, rng.choice(vocabulary).upper())
        links = {(i, j + (j >= at)) for i, j in links}
    return source, target, sorted(links)


def scattered_pair(rng, max_words):
    """Links anywhere."""
    n, m = rng.randint(1, max_words), rng.randint(1, max_words)
    links = {(rng.randrange(n), rng.randrange(m)) for _ in range(rng.randint(1, n + 2))}
    return ["a"] * n, ["A"] * m, sorted(links)


def random_corpus(rng, n_pairs, max_words, vocabulary="ab"):
    return corpus_from_pairs(random_pair(rng, max_words, vocabulary) for _ in range(n_pairs))
