"""JSON Lines: an object for each pair, whose keys are read as a table's columns."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice

from scfg_sampler.base.files import TextFile
from scfg_sampler.text.formats.columns import SAMPLE_ROWS, Request, Table, choose_columns
from scfg_sampler.text.formats.entries import Entries, error_at

_FILLED = re.compile(r"\S")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WRAPPERS = ("translation", "translations")
_REMEDY = 'Write an object such as {"source": "…", "target": "…"} on each line.'


def json_entries(text: TextFile, request: Request) -> Entries:
    records = _records(text)
    head = list(islice(records, SAMPLE_ROWS))
    # The order may settle the direction, so a record that lacks a key must not set it.
    fullest_first = sorted((record for _, record in head), key=len, reverse=True)
    keys = list(dict.fromkeys(chain.from_iterable(fullest_first)))
    if not keys:
        raise error_at(text.name, 1, f"the objects hold no text. {_REMEDY}")
    sample = [[record.get(key, "") for key in keys] for _, record in head]
    if request.columns:
        source_key, target_key = (re.sub(r"^translations?\.", "", key) for key in request.columns)
        request = request._replace(columns=(source_key, target_key))
    source, target, entries = choose_columns(Table(text.name, keys, sample, "key"), request)
    for line, record in chain(head, records):
        pair = record.get(keys[source], ""), record.get(keys[target], "")
        # Half of a surrogate pair is valid JSON, but is no character.
        entries.add(line, *pair, "garbled" if any(map(_SURROGATE.search, pair)) else None)
    return entries


def _records(file: TextFile) -> Iterator[tuple[int, dict[str, str]]]:
    """An object may also span lines, as jq prints it."""
    text = file.utf8.decode()
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
    line, counted, end = 1, 0, 0
    while found := _FILLED.search(text, end):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, counted)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = error.msg.removesuffix(" at") if hasattr(error, "msg") else "Nested too deeply"
            raise error_at(file.name, line, f"this is not JSON ({cause}). {_REMEDY}") from None
        if not isinstance(value, dict):
            raise error_at(file.name, line, f"this is not a JSON object. {_REMEDY}")
        yield line, dict(_fields(value, ""))


def _fields(record: dict[str, object], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, prefix if key in _WRAPPERS else f"{prefix}{key}.")
        elif isinstance(value, str) or value is None:
            yield prefix + key, value or ""
