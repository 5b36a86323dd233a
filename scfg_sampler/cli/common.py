"""Messages to the user."""

import sys


def notice(message: str) -> None:
    print(message, file=sys.stderr)
