"""Pairs of (source words, target words, links), written in each format."""

from pathlib import Path

from scfg_sampler import read_bitext, read_corpus


def write(name, content):
    Path(name).unlink(missing_ok=True)  # some file systems wait for the disk on a truncation
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def _fields(pairs):
    return [
        (" ".join(source), " ".join(target), " ".join(f"{i}-{j}" for i, j in links))
        for source, target, links in pairs
    ]


def lines_of(pairs, *fields, separator=" ||| "):
    return "".join(separator.join(row[n] for n in fields) + "\n" for row in _fields(pairs))


def naacl(pairs):
    return "".join(
        f"{n:04} {i + 1} {j + 1} S\n" for n, (*_, links) in enumerate(pairs, 1) for i, j in links
    )


def tagged(pairs, side):
    return "".join(f"<s snum={n:04}> {' '.join(p[side])} </s>\n" for n, p in enumerate(pairs, 1))


def a3(pairs):
    text = ""
    for n, (source, target, links) in enumerate(pairs, 1):
        text += f"# Sentence pair ({n}) source length {len(source)} target length {len(target)} "
        text += f"alignment score : 1e-07\n{' '.join(target)} \nNULL ({{ }}) "
        for i, word in enumerate(source):
            text += f"{word} ({{ {''.join(f'{j + 1} ' for at, j in links if at == i)}}}) "
        text += "\n"
    return text


def turned(pairs):
    return [(target, source, sorted((j, i) for i, j in links)) for source, target, links in pairs]


def layouts(pairs):
    """For each way to store the pairs, the text of each file by the name of its option."""
    sides = {"source": lines_of(pairs, 0), "target": lines_of(pairs, 1)}
    links = lines_of(pairs, 2)
    return {
        "pharaoh": sides | {"alignment": links},
        "possible": sides | {"alignment": links.replace("1-", "1?").replace("2-", "2p")},
        "two directions": sides | {"alignment": links, "reverse_alignment": links},
        "naacl": sides | {"alignment": naacl(pairs)},
        "tagged naacl": {
            "source": tagged(pairs, 0),
            "target": tagged(pairs, 1),
            "alignment": naacl(pairs),
        },
        "a3 links": sides | {"alignment": a3(pairs)},
        "a3 links of the other direction": sides | {"alignment": a3(turned(pairs))},
        "a3": {"bitext": a3(pairs)},
        "two a3": {"bitext": a3(pairs), "reverse_alignment": a3(turned(pairs))},
        "bars": {"bitext": lines_of(pairs, 0, 1, 2)},
        "tabs": {"bitext": lines_of(pairs, 0, 1, 2, separator="\t")},
        "comtrans": {"bitext": lines_of(pairs, 0, 1, 2, separator="\n")},
        "two fields": {"bitext": lines_of(pairs, 0, 1), "alignment": links},
        "two tabbed": {"bitext": lines_of(pairs, 0, 1, separator="\t"), "alignment": naacl(pairs)},
    }


def read_files(files, **options):
    """Writes them in the current folder, each under the name of its option."""
    paths = {name: write(name, content) for name, content in files.items()}
    if "bitext" in paths:
        return read_bitext(paths.pop("bitext"), **paths, **options)
    return read_corpus(**paths, **options)
