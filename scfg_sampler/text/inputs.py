"""The files that a text was read from, as folders record them."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class InputFile(NamedTuple):
    path: str
    sha256: str


def inputs_to_record(inputs: Mapping[str, InputFile]) -> dict[str, Any]:
    return {role: file._asdict() for role, file in inputs.items()}


def inputs_from_record(record: Mapping[str, Any]) -> dict[str, InputFile]:
    return {role: InputFile(str(file["path"]), file["sha256"]) for role, file in record.items()}
