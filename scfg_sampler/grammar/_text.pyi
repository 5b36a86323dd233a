from collections.abc import Iterable
from typing import final

@final
class Spelling:
    def __init__(self, words: Iterable[str]) -> None: ...
