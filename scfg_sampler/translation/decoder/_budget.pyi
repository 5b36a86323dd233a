from typing import final

@final
class Budget:
    def __init__(self, least: dict[str, float], most: dict[str, float]) -> None: ...
