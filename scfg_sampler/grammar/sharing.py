"""A grammar whose rules are shared among ranks: each has a stretch of the sources, in order.

Every rank calls each of these. With one rank they do what is left of the job.
"""

from collections.abc import Sequence

import numpy as np

from scfg_sampler.base._interner import Interner
from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.arrays import Flags, Floats, Ids, Integers
from scfg_sampler.grammar._rule_counts import RuleCounts
from scfg_sampler.grammar.count_table import CountTable
from scfg_sampler.grammar.grammar import Grammar, derived
from scfg_sampler.sampling.ranks import Ranks

_QUANTILES = 1024
_GREATEST = (1 << 21) - 1


def own_stretch(counts: RuleCounts, ranks: Ranks) -> CountTable:
    """This rank's rules, with their counts on all ranks. It empties `counts`."""
    if ranks.size > 1:
        tables = _exchanged(counts.drain(), ranks)
        while tables:
            counts.update(tables.pop())
    return counts.drain()


def _exchanged(table: CountTable, ranks: Ranks) -> list[CountTable]:
    keys = _beginnings(table.sources)[table.entries[:, 0]]
    sample = np.concatenate(ranks.all_gather(keys[:: len(keys) // _QUANTILES + 1]))
    # A source that begins with a nonterminal takes about twice as long to recount.
    sample = np.sort(np.repeat(sample, 1 + (sample >> 42 == 1)))
    bounds = np.append(sample, 0)[np.arange(1, ranks.size) * len(sample) // ranks.size]
    parts = _by_owner(np.searchsorted(bounds, keys), ranks)
    del keys

    def part(rank: int) -> CountTable:
        *rows, entries = compact(table[:3], table.entries[parts[rank]])
        return CountTable.unchecked(*rows, entries, table.counts[parts[rank]])

    return [received for _, received in ranks.all_to_all(part)]


def compact(rows: Sequence[Sequences], entries: Ids) -> tuple[Sequences, Sequences, Sequences, Ids]:
    """The sources, targets and links that `entries` use, and the entries, renumbered in place."""
    parts = []
    for column, own in enumerate(rows):
        is_used = np.zeros(len(own), bool)
        is_used[entries[:, column]] = True
        entries[:, column] = np.cumsum(is_used, dtype=np.int32)[entries[:, column]] - 1
        parts.append(own.take(np.flatnonzero(is_used)))
    return parts[0], parts[1], parts[2], entries


def totals_by_row(rows: Sequences, amounts: Floats, ranks: Ranks) -> Floats:
    """For each of the `rows`, the sum of the amounts of all that equal it, on any rank."""
    if ranks.size == 1:
        groups = Interner().intern_rows(rows)
        return np.bincount(groups, amounts).astype(np.float64, copy=False)[groups]
    hashes = _beginnings(rows).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)
    parts, interner = _by_owner(hashes % np.uint64(ranks.size), ranks), Interner()
    asked = {
        rank: (interner.intern_rows(own), values)
        for rank, (own, values) in ranks.all_to_all(
            lambda rank: (rows.take(parts[rank]), amounts[parts[rank]])
        )
    }
    sums = np.bincount(*map(np.concatenate, zip(*asked.values(), strict=True)))
    totals = np.empty(len(rows))
    for rank, answers in ranks.all_to_all(lambda rank: sums[asked[rank][0]]):
        totals[parts[rank]] = answers
    return totals


def histogram(values: Floats, ranks: Ranks) -> tuple[Floats, Integers]:
    """The values of all ranks, from the greatest down, and how often each occurs."""
    parts = ranks.all_gather(np.unique(values, return_counts=True))
    found, counts = map(np.concatenate, zip(*parts, strict=True))
    distinct, places = np.unique(found, return_inverse=True)
    return distinct[::-1], np.bincount(places, counts, len(distinct)).astype(np.int64)[::-1]


def greatest(keys: Sequence[np.ndarray], n: int, ranks: Ranks) -> Flags:
    """Which are among the `n` greatest of all ranks' items. Each key breaks the ties of the one
    before it, and then the earlier item wins."""
    is_kept, tied = np.zeros(len(keys[0]), bool), np.arange(len(keys[0]))
    for key in keys:
        own = key[tied]
        values, counts = histogram(own, ranks)
        last = np.searchsorted(np.cumsum(counts), n)
        is_kept[tied[own > values[last]]] = True
        tied, n = tied[own == values[last]], n - int(counts[:last].sum())
    is_kept[tied[: max(n - sum(ranks.all_gather(len(tied))[: ranks.rank]), 0)]] = True
    return is_kept


def joined(parts: Sequence[Grammar]) -> Grammar:
    """The grammar whose stretches these are."""
    if len(parts) == 1:
        return parts[0]
    fields: dict[str, object] = {}
    entries = np.concatenate([part.entries for part in parts])
    for column, name in enumerate(("sources", "targets", "links")):
        rows = [getattr(part, name) for part in parts]
        firsts = np.cumsum([0, *map(len, rows)])[:-1].astype(np.int32)
        entries[:, column] += np.repeat(firsts, list(map(len, parts)))
        fields[name] = Sequences.joined(rows)
    for name in ("counts", "features", "heads"):
        fields[name] = np.concatenate([getattr(part, name) for part in parts], axis=-1)
    return derived(parts[0], entries=entries, **fields)


def _beginnings(rows: Sequences) -> Integers:
    """A number made of each row's first three symbols, which never falls as the rows rise."""
    keys, lengths = np.zeros(len(rows), np.int64), rows.lengths()
    goes_on = np.ones(len(rows), bool)
    for place in range(3 if len(rows.values) else 0):
        # After a symbol that is too great for its 21 bits, the later ones must not count.
        goes_on &= (place < lengths) & (keys & _GREATEST != _GREATEST)
        symbols = rows.values[np.where(goes_on, rows.offsets[:-1] + place, 0)]
        keys = keys << 21 | np.clip(symbols + 2, 1, _GREATEST) * goes_on
    return keys


def _by_owner(owners: np.ndarray, ranks: Ranks) -> list[Integers]:
    """The indices of each rank's items."""
    owners = owners.astype(np.min_scalar_type(ranks.size))  # a small type sorts by radix
    ends = np.cumsum(np.bincount(owners, minlength=ranks.size))
    return np.split(np.argsort(owners, kind="stable"), ends[:-1])
