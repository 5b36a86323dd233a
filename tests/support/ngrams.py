"""N-gram models as dictionaries, scored by the definition of backing off."""


def table_of(model):
    """The log probability and back-off weight of each n-gram."""
    return {
        tuple(model.words[word] for word in words): (log_probability, backoff)
        for ngrams in model.orders
        for words, log_probability, backoff in zip(*(a.tolist() for a in ngrams), strict=True)
    }


def log_probability(table, words):
    """Of the last word, after the others."""
    words = tuple(word if (word,) in table else "<unk>" for word in words)
    if words in table:
        return table[words][0]
    return table.get(words[:-1], (0, 0))[1] + log_probability(table, words[1:])
