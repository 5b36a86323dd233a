from collections.abc import Iterable

class Spelling:
    def __init__(self, words: Iterable[str]) -> None: ...
