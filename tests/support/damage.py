"""Files damaged at random. SCFG_DAMAGED_FILES sets how many a test tries."""

import gzip
import os
import random
import re

N_DAMAGED = int(os.environ.get("SCFG_DAMAGED_FILES", "300"))
_PIECES = [
    *(bytes([byte]) for byte in b'\0\t\n\r \x0b\xff\xc3[]|,;=-.\\#&"09e'),
    *b"||| [X] [X,1] [X,0] [X,99999] [2] [X][X] [] [,] 0-0 1-70000 <s> </s> <unk> <UNK>".split(),
    *b"nan inf -inf 1e38 -3e38 1e999 1e-999 -0 65536 4294967296 \\end\\ \\2-grams:".split(),
    *(text.encode() for text in ("\ufeff", "\u00a0", "\u2028", "\u0301", " ||| ", "9" * 30)),
]


def damaged_files(data):
    """Copies of `data` with a few faults each, some of them compressed and damaged again."""
    for seed in range(N_DAMAGED):
        rng, copy = random.Random(seed), data
        for _ in range(rng.choice([1, 1, 2, 5])):
            copy = _damage(copy, rng)
        yield _damage(gzip.compress(copy, mtime=0), rng) if rng.random() < 0.05 else copy


def _damage(data, rng):
    parts = re.split(rng.choice([b"", rb"(\s+)", b"(?<=\n)"]), data)  # bytes, tokens or lines
    i, j = rng.randrange(len(parts)), rng.randrange(len(parts))
    match rng.randrange(8):
        case 0:
            del parts[i:]
        case 1:
            del parts[i]
        case 2:
            parts[i], parts[j] = parts[j], parts[i]
        case 3:
            parts[i] = (parts[i] + rng.choice([b"", b" "]))[:100] * rng.choice([2, 3, 100])
        case 4:
            parts[i] = rng.randbytes(rng.randint(1, 3))
        case 5:
            parts.insert(i, rng.choice(_PIECES))
        case _:
            parts[i] = rng.choice(_PIECES)
    return b"".join(parts)
