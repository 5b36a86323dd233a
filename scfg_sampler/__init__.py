"""Learn a synchronous grammar from word-aligned text by MCMC, and translate with it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scfg_sampler.api import *  # noqa: F403


# Every command imports this package, and none needs all that `api` brings in.
def __getattr__(name: str) -> Any:
    api = import_module("scfg_sampler.api")
    if name != "__all__" and name not in api.__all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(api, name)


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
