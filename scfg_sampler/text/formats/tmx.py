"""TMX translation memories, whose units may each have any number of languages."""

from scfg_sampler.base.errors import InputError, option
from scfg_sampler.text.formats.elements import Element, Xml
from scfg_sampler.text.formats.entries import Entries, error_at
from scfg_sampler.text.formats.inline import shown
from scfg_sampler.text.formats.languages import SAME_SCRIPT, closeness, named, pick

Unit = tuple[int, dict[str, str]]
"""Its line, and its text in each language."""


def tmx_entries(xml: Xml, wanted: tuple[str, str] | None) -> Entries:
    name = xml.document.name
    units: list[Unit] = []
    original = None
    for element in xml.elements(("header", "tu")):
        original = original or named(element.attributes.get("srclang"))
        if element.name == "tu":
            units.append((element.line, _texts(name, element)))
    codes = list(dict.fromkeys(code for _, texts in units for code in texts))
    if not codes:
        return Entries()
    if len(codes) == 1:
        raise InputError(f"{name} has text in {codes[0]} alone. Export it with both languages.")
    sides = _sides(name, codes, wanted)
    nearness = [max(closeness(original or "", code) for code in side) for side in sides]
    if not wanted and nearness[1] > nearness[0]:
        sides.reverse()
    entries = Entries((sides[0][0], sides[1][0]))
    if not wanted and nearness[0] == nearness[1]:
        entries.notes.append(
            f"{name} does not say which language is the source, so it is read from {sides[0][0]} "
            f"into {sides[1][0]}. To choose otherwise, give {option('languages')}."
        )
    for line, texts in units:
        source, target = (next(filter(None, map(texts.get, side)), "") for side in sides)
        entries.add(line, source, target)
    return entries


def _texts(file: str, unit: Element) -> dict[str, str]:
    texts: dict[str, str] = {}
    for variant in unit.all("tuv"):
        code = variant.attributes.get("xml:lang") or variant.attributes.get("lang")
        if not code:
            raise error_at(file, variant.line, 'the <tuv> has no language. Add xml:lang="…".')
        segment = variant.first("seg")
        texts.setdefault(code, shown(segment) if segment else "")
    return texts


def _sides(file: str, codes: list[str], wanted: tuple[str, str] | None) -> list[list[str]]:
    """The codes of the source and of the target, best first. Merged memories mix en and en-US."""
    if wanted and not closeness(*wanted):
        sides = [
            sorted((c for c in codes if closeness(c, code)), key=lambda c: -closeness(c, code))
            for code in wanted
        ]
        if all(sides):
            return [[c for c in side if closeness(c, side[0]) >= SAME_SCRIPT] for side in sides]
    groups: dict[str, list[str]] = {}
    for code in codes:
        first = next((each for each in groups if closeness(each, code) >= SAME_SCRIPT), code)
        groups.setdefault(first, []).append(code)
    if wanted or len(groups) == 1:  # between two varieties of one language
        groups = {code: [code] for code in codes}
    return [list(groups.values())[place] for place in pick(file, list(groups), wanted)]
