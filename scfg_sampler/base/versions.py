"""The versions of installed packages."""


def package_version(name: str = "scfg-sampler") -> str:
    """Raises ModuleNotFoundError if the package is not installed."""
    from importlib.metadata import version  # too slow to import for --help

    return version(name)
