"""Versioned .npz files of plain arrays. Reading a member checks its CRC."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from compression.zstd import ZstdError
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scfg_sampler.base._sequences import Sequences
from scfg_sampler.base.errors import InputError
from scfg_sampler.storage.outputs import replacing

Arrays = Mapping[str, NDArray[Any]]


class Pieces(list[bytes]):
    """Is saved as one array of bytes, which is never held whole."""


def save_arrays(path: Path, version: int, is_packed: bool = False, /, **items: Any) -> None:
    """Saves arrays, `Sequences` (read with `get_rows`) and dicts (read with `get_json`)."""
    with saving_arrays(path, version, is_packed) as save:
        save(**items)


@contextmanager
def saving_arrays(
    path: Path, version: int, is_packed: bool = False
) -> Iterator[Callable[..., None]]:
    """As `save_arrays`, but a few items at a time, where np.savez would need all at once."""

    def save(**items: Any) -> None:
        for name, item in items.items():
            if isinstance(item, Sequences):
                save(**{f"{name}.values": item.values, f"{name}.offsets": item.offsets})
            elif isinstance(item, dict):
                save(**{name: np.frombuffer(json.dumps(item).encode(), np.uint8)})
            else:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    if isinstance(item, Pieces):
                        header = {
                            "descr": "|u1",
                            "fortran_order": False,
                            "shape": (sum(map(len, item)),),
                        }
                        np.lib.format.write_array_header_1_0(member, header)
                        member.writelines(item)
                    else:
                        np.save(member, item, allow_pickle=False)

    method = zipfile.ZIP_ZSTANDARD if is_packed else zipfile.ZIP_STORED
    with (
        replacing(path) as stream,
        zipfile.ZipFile(stream, "w", method, compresslevel=1) as archive,
    ):
        save(format_version=version)
        yield save


@contextmanager
def open_arrays(path: Path, version: int, remedy: str) -> Iterator[Arrays]:
    with (
        damage_as_input_error(path, remedy),
        path.open("rb") as stream,
        np.lib.npyio.NpzFile(stream) as arrays,
    ):
        require_version(int(arrays["format_version"]), version, path)
        yield arrays


def get_rows(arrays: Arrays, name: str) -> Sequences:
    return Sequences(arrays[f"{name}.values"], arrays[f"{name}.offsets"])


def get_json(arrays: Arrays, name: str) -> Any:
    return json.loads(arrays[name].tobytes())


def require_version(found: object, version: int, path: Path) -> None:
    """Each reader takes what every earlier version stored."""
    if found not in range(1, version + 1):
        raise InputError(
            f"{path} has format version {found}, and this scfg-sampler reads up to {version}. "
            "Upgrade scfg-sampler."
        )


@contextmanager
def damage_as_input_error(path: Path, remedy: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (
        AttributeError,
        OSError,
        OverflowError,
        EOFError,
        LookupError,
        RuntimeError,
        SyntaxError,
        TypeError,
        ValueError,
        TokenError,  # NumPy reads an array's header as Python
        zipfile.BadZipFile,
        zlib.error,
        ZstdError,
    ) as error:
        raise InputError(f"{path} is damaged or missing ({error}). {remedy}") from None
