"""Options that are declared once, as the fields of a dataclass.

From a field come its checks, its flag and help on the command line, its keyword in Python, and
its entry in `_keywords`, the module for type checkers that the build writes.
"""

import inspect
from annotationlib import Format
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields, replace
from numbers import Real
from operator import index
from types import UnionType
from typing import Any, NamedTuple, Self, get_args

import numpy as np

from scfg_sampler.base.errors import InputError, check_choice, check_range, naming_options, option

_KINDS: dict[object, str] = {
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    str: "a string",
    Sequence[str]: "a list of strings",
}


def declare(
    default: object,
    meaning: str,
    *,
    within: tuple[float, float] | None = None,
    choices: Collection[object] | None = None,
    metavar: str | None = None,
) -> Any:
    """A field of `Options`. A default of None means "not given", and `meaning` says what then."""
    facts = {"meaning": meaning, "within": within, "choices": choices, "metavar": metavar}
    return field(default=default, metadata=facts)


def group(kind: type[Options], prefix: str = "", without: Sequence[str] = ()) -> Any:
    """A field that holds other `Options`, whose keywords become this class's, after `prefix`."""
    return field(default_factory=kind, metadata={"prefix": prefix, "without": without})


class Keyword(NamedTuple):
    name: str
    """With the prefix of its group."""
    field: Field[Any]

    @property
    def kinds(self) -> tuple[Any, ...]:
        """The types that a value may have, None's aside."""
        kind = self.field.type
        members = get_args(kind) if isinstance(kind, UnionType) else (kind,)
        return tuple(member for member in members if member is not type(None))

    @property
    def help(self) -> str:
        default, meaning = self.field.default, self.field.metadata["meaning"]
        if default is None or default is False:
            return str(meaning)
        shown = ",".join(default) if isinstance(default, tuple) else default
        return f"{meaning} (default: {'yes' if shown is True else shown})"


@dataclass(frozen=True)
class Options:
    """The base of each settings object: a frozen dataclass whose fields are made by `declare`."""

    def __post_init__(self) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            if "prefix" in each.metadata:
                _check_kind(each.name, value, each.type)
            elif value is not None or each.default is not None:
                object.__setattr__(self, each.name, _checked(Keyword(each.name, each), value))

    @classmethod
    def keywords(cls) -> Iterator[Keyword]:
        """Its own options, and those of its groups."""
        for each in fields(cls):
            if "prefix" in each.metadata:
                yield from keywords_of_group(each)
            else:
                yield Keyword(each.name, each)

    @classmethod
    def of(cls, settings: Self | None, options: Mapping[str, Any]) -> Self:
        """What a call was given: its `settings`, or else the defaults, amended by its keywords."""
        if settings is not None:
            _check_kind("settings", settings, cls)
        return (cls() if settings is None else settings).amended(options)

    def amended(self, options: Mapping[str, Any]) -> Self:
        """A copy with other values for some `keywords`, or for whole groups."""
        changes = dict(options)
        for each in fields(self):
            if "prefix" in each.metadata:
                own = {
                    k.field.name: changes.pop(k.name)
                    for k in keywords_of_group(each)
                    if k.name in changes
                }
                base = changes.get(each.name) or getattr(self, each.name)
                _check_kind(each.name, base, each.type)
                with naming_options(prefix=each.metadata["prefix"]):
                    changes[each.name] = base.amended(own)
        if unknown := changes.keys() - {each.name for each in fields(self)}:
            names = ", ".join(keyword.name for keyword in self.keywords())
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}. The options: {names}")
        return replace(self, **changes)


def keywords_of_group(holder: Field[Any]) -> Iterator[Keyword]:
    kind: Any = holder.type
    for name, each in kind.keywords():
        if name not in holder.metadata["without"]:
            yield Keyword(holder.metadata["prefix"] + name, each)


def takes[Function: Callable[..., Any]](kind: type[Options]) -> Callable[[Function], Function]:
    """Shows `help()` the keywords of `kind` in the place of a function's `**options`."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function, annotation_format=Format.FORWARDREF)
        *own, _ = signature.parameters.values()
        keywords = [k for k in kind.keywords() if k.name not in signature.parameters]
        only = inspect.Parameter.KEYWORD_ONLY
        own += (
            inspect.Parameter(name, only, default=each.default, annotation=each.type)
            for name, each in keywords
        )
        vars(function)["__signature__"] = signature.replace(parameters=own)
        heading = f"These keywords are the options of `{kind.__name__}`:"
        lines = [f"  {keyword.name}: {keyword.help}" for keyword in keywords]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", heading, *lines])
        return function

    return decorate


def _check_kind(name: str, value: object, kind: Any) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{name} must be a {kind.__name__}, not {value!r}")


def _checked(keyword: Keyword, value: Any) -> Any:
    """The value as one of Python's own types, which JSON can hold."""
    name, facts = option(keyword.name), keyword.field.metadata
    converted = (_as(kind, value) for kind in keyword.kinds)
    if (plain := next((each for each in converted if each is not None), None)) is None:
        wanted = " or ".join(_KINDS[kind] for kind in keyword.kinds)
        raise InputError(f"{name} cannot be {value!r}: give {wanted}")
    if facts["within"]:
        check_range(name, plain, *facts["within"])
    if facts["choices"] is not None:
        for each in plain if isinstance(plain, tuple) else [plain]:
            check_choice(name, each, facts["choices"])
    return plain


def _as(kind: object, value: Any) -> Any:
    """`value` as that kind, or None if it is of another."""
    if kind is int:
        return index(value) if isinstance(value, int | np.integer) else None
    if kind is float:
        return float(value) if isinstance(value, Real) else None
    if kind is bool:
        return bool(value) if isinstance(value, int | np.bool_) else None
    if kind is str:
        return str(value) if isinstance(value, str) else None
    if isinstance(value, str):
        return tuple(item.strip() for item in value.split(","))
    is_list = isinstance(value, Collection) and all(isinstance(item, str) for item in value)
    return tuple(map(str, value)) if is_list else None
