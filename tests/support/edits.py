"""Arrays and archives edited at random, as a user's script might, and still valid as files."""

import json

import numpy as np

from scfg_sampler.base._sequences import Sequences


def edited_array(array, rng):
    """A copy with another value, length, shape or type."""
    array = np.array(array)
    flat = array.reshape(-1)
    match rng.randrange(8) if array.size else 7:
        case 0 if array.ndim:
            return array[..., : rng.randrange(array.shape[-1])]
        case 1 if array.ndim:
            return np.concatenate([array, array[:1]])
        case 2:
            return array.astype(rng.choice([np.float64, np.int64, np.int8, np.uint16, bool, str]))
        case 3:
            return array[None] if rng.random() < 0.5 else array.T
        case 4:
            i, j = rng.randrange(flat.size), rng.randrange(flat.size)
            flat[[i, j]] = flat[[j, i]]
        case 7:
            return np.zeros(rng.choice([0, 1]), array.dtype)
        case _:
            i = rng.randrange(flat.size)
            if array.dtype.kind == "f":
                flat[i] = rng.choice([np.nan, np.inf, -np.inf, -1, 0, 1e38])
            else:
                limits = np.iinfo(array.dtype)
                value = rng.choice(
                    [-1, -7, 0, 40, 70_000, int(flat[i]) + 1, limits.min, limits.max]
                )
                flat[i] = min(max(value, limits.min), limits.max)
    return array


def edited_list(items, rng):
    items = list(items)
    i = rng.randrange(len(items))
    return rng.choice(
        [
            items[:i],
            [*items, "more"],
            [*items[:i], rng.choice([items[0], "", "two words", 7, None]), *items[i + 1 :]],
            None,
        ]
    )


def edited(value, rng):
    """For any field of a grammar, a corpus, a language model or a snapshot."""
    if isinstance(value, Sequences):
        if rng.random() < 0.7:
            return Sequences(edited_array(value.values, rng), value.offsets)
        return Sequences(value.values, edited_array(value.offsets, rng))
    if isinstance(value, list | tuple):
        return edited_list(value, rng)
    return edited_array(value, rng)[()]


def edit_archive(sound, path, rng):
    """Writes the .npz file `sound` to `path`, with one member edited."""
    with np.load(sound) as archive:
        members = dict(archive)
    name = rng.choice(sorted(members))
    if name in ("strings", "notes"):
        record = json.loads(members[name].tobytes())
        key = rng.choice(
            [key for key, value in record.items() if isinstance(value, list) and value]
        )
        record[key] = edited_list(record[key], rng)
        members[name] = np.frombuffer(json.dumps(record).encode(), np.uint8)
    elif rng.random() < 0.05:
        del members[name]
    else:
        members[name] = edited_array(members[name], rng)
    np.savez(path, **members)
