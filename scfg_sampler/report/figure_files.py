"""Saving a figure: its format, and a name that replaces nothing."""

import mimetypes
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from scfg_sampler.base.errors import InputError, check_choice, option
from scfg_sampler.base.files import PathLike
from scfg_sampler.report.plot_settings import FORMATS
from scfg_sampler.storage.outputs import check_output, is_stream, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def save_figure(figure: Figure, out: PathLike, format: str | None = None, dpi: int = 150) -> None:
    """The format is by default that of the name's suffix, and PNG for a pipe."""
    from matplotlib import rc_context

    format = _format_of(out, format)
    # Publishers refuse the Type 3 fonts that Matplotlib embeds by default.
    with rc_context({"pdf.fonttype": 42}), replacing(out) as stream:
        figure.savefig(stream, format=format, dpi=dpi)


def save_under_new_name(figure: Figure, format: str | None = None) -> Path:
    """Saves to the first of plot.png, plot-2.png and so on that is free, and returns that name."""
    for number in count(1):
        path = Path(f"plot{f'-{number}' * (number > 1)}.{format or 'png'}")
        # Creating the file claims the name, even against another command that starts now.
        with suppress(FileExistsError):
            if not path.exists():
                check_output(path)
            path.touch(exist_ok=False)
            break
    try:
        save_figure(figure, path)
    except BaseException:
        path.unlink()
        raise
    return path


def _format_of(out: PathLike, given: str | None) -> str:
    suffix = Path(out).suffix[1:].lower()
    if given is None:
        if suffix in FORMATS or (not suffix and is_stream(out)):
            return suffix or "png"
        raise InputError(f"{out} names no format. End {option('out')} with .png, .svg or .pdf.")
    check_choice(option("format"), given, FORMATS)
    # A suffix that means nothing, such as a temporary file's, contradicts no format.
    if suffix != given and any(mimetypes.guess_type(f"plot.{suffix}")):
        raise InputError(
            f"{option('format', given)} contradicts the name {out}. End the name with .{given}."
        )
    return given
