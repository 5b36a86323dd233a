"""Loading and writing grammars in the formats of cdec, Moses and Joshua."""

import logging
from collections.abc import Mapping
from pathlib import Path

from scfg_sampler.base.errors import InputError, check_choice, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.grammar.cache import read_cached
from scfg_sampler.grammar.cdec import joshua_glue, write_cdec, write_joshua
from scfg_sampler.grammar.grammar import Grammar
from scfg_sampler.grammar.moses import moses_glue, moses_ini, write_moses
from scfg_sampler.grammar.store import open_grammar
from scfg_sampler.storage.outputs import PACKED_SUFFIXES, is_stream, replacing

_WRITERS = {"cdec": write_cdec, "moses": write_moses, "joshua": write_joshua}
_GLUES = {"moses": moses_glue, "joshua": joshua_glue}
FORMATS = tuple(_WRITERS)

_log = logging.getLogger(__name__)


def load_grammar(path: PathLike, format: str | None = None) -> Grammar:
    """Reads a plain or compressed grammar file, or a binary store whose name ends in .npz.

    With no `format` the file's look decides, and a warning is logged if it leaves a doubt.
    A large file is cached, and loads quickly the second time.
    """
    if format is not None:
        check_choice(option("format", as_flag="--grammar-format"), format, FORMATS)
    if Path(path).suffix == ".npz":
        return open_grammar(path)
    grammar, doubt = read_cached(Path(path), format)
    if doubt:
        _log.warning(
            f"The format of {path} cannot be told from the file. {doubt} Name the format with "
            f"{option('grammar_format')} cdec or {option('grammar_format')} joshua."
        )
    return grammar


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
    check_choice(option("format"), format, FORMATS)
    if Path(path).suffix == ".npz":
        raise InputError(
            f"{path} would be taken for a binary store. Give {option('out')} another ending."
        )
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
        if weights and (missing := [name for name in grammar.feature_names if name not in weights]):
            _log.warning(f"No weight was given for {', '.join(missing)}, so moses.ini has 0.")
        if any({" ", "#"} & set(str(Path(file).absolute())) for file in (path, lm) if file):
            _log.warning("Moses cannot read a path with a space or # in it, and moses.ini has one.")
    for file, text in texts.items():
        with replacing(file) as stream:
            stream.write(text.encode())
    return list(texts)


def companions(path: PathLike) -> tuple[Path, Path]:
    """The glue file of the table at `path`, and its ini file where moses.ini is taken."""
    table = Path(path)
    stem = table.stem if table.suffix in PACKED_SUFFIXES else table.name
    return table.with_name(f"{stem}.glue"), table.with_name(f"{stem}.moses.ini")
