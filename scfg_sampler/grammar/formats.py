"""Loading and writing grammars in the formats of cdec, Moses and Joshua."""

import logging
import re
from collections.abc import Mapping
from pathlib import Path

from scfg_sampler.base.checks import check_type
from scfg_sampler.base.errors import InputError, check_choice, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.base.memory import explaining_memory
from scfg_sampler.grammar.cache import read_cached
from scfg_sampler.grammar.cdec import joshua_glue, write_cdec, write_joshua
from scfg_sampler.grammar.decoding import fit_weights
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.moses import moses_glue, moses_ini, write_moses
from scfg_sampler.grammar.store import is_store, open_grammar
from scfg_sampler.grammar.writing import check_text_name
from scfg_sampler.storage.outputs import PACKED_SUFFIXES, compression, is_stream, replacing

_WRITERS = {"cdec": write_cdec, "moses": write_moses, "joshua": write_joshua}
_GLUES = {"moses": moses_glue, "joshua": joshua_glue}
FORMATS = tuple(_WRITERS)

_log = logging.getLogger(__name__)


def load_grammar(path: PathLike, format: str | None = None) -> Grammar:
    """Reads a plain or compressed grammar file, or a binary store whose name ends in .npz.

    With no `format`, a file is refused if cdec and Joshua would read other words or values in it.
    A large file is cached, and loads quickly the second time.
    """
    if format is not None:
        check_choice(option("format", as_flag="--grammar-format"), format, FORMATS)
    with explaining_memory(f"reading {path}", "Use a smaller grammar"):
        return open_grammar(path) if is_store(path) else read_cached(Path(path), format)


def check_grammar_output(path: PathLike, format: str, lm: PathLike | None = None) -> None:
    """Refuses a name under which the format's decoder, or `load_grammar`, could not read it."""
    check_choice(option("format"), format, FORMATS)
    check_text_name(path)
    if format == "cdec" or is_stream(path):
        return
    if compression(path) and Path(path).suffix != ".gz":
        raise InputError(
            f"{path}: {format.capitalize()} reads only plain and gzipped tables. End the name "
            f"with .gz, or drop {Path(path).suffix}."
        )
    for file in (path, lm) if format == "moses" else ():
        if file and re.search(r"[\s#]", str(Path(file).absolute()), re.ASCII):
            raise InputError(
                f"moses.ini must name {Path(file).absolute()}, and Moses cannot read a path with "
                "a space or # in it. Give a path that has neither."
            )


def write_grammar(
    grammar: Grammar,
    path: PathLike,
    format: str = "cdec",
    *,
    rounded: bool = True,
    lm: PathLike | None = None,
    weights: Mapping[str, float] | None = None,
) -> list[Path]:
    """Writes the rules to `path`, and returns the files that the decoder needs, written beside it.

    Values keep four decimal places if `rounded`. `lm` and `weights` go into a moses.ini.
    """
    check_grammar_output(path, format, lm)
    check_type("grammar", grammar, Grammar)
    if format != "moses" and (lm is not None or weights is not None):
        raise InputError(
            f"{option('lm')} and {option('weights')} go into moses.ini: give "
            f"{option('format', 'moses')}"
        )
    if weights is not None:
        weights = fit_weights(weights, grammar)
    _WRITERS[format](grammar, path, rounded=rounded)
    if format not in _GLUES:
        return []
    if is_stream(path):
        _log.warning(f"{format} also needs glue rules, which are written only beside a file.")
        return []
    glue, own_ini = companions(path)
    texts = {glue: _GLUES[format](grammar)}
    if format == "moses":
        text = moses_ini(grammar, Path(path), glue, lm, weights)
        ini = glue.with_name("moses.ini")
        # Any other moses.ini may hold tuned weights, or belong to another table.
        is_taken = ini.exists() and ini.read_bytes() != text.encode()
        texts[own_ini if is_taken else ini] = text
    for file, text in texts.items():
        with replacing(file) as stream:
            stream.write(text.encode())
    return list(texts)


def companions(path: PathLike) -> tuple[Path, Path]:
    """The glue file of the table at `path`, and its ini file where moses.ini is taken."""
    table = Path(path)
    stem = table.stem if table.suffix in PACKED_SUFFIXES else table.name
    return table.with_name(f"{stem}.glue"), table.with_name(f"{stem}.moses.ini")
