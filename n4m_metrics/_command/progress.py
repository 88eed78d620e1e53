"""One line on a terminal's stderr, which says what a long run is doing."""

import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Self

from .output import printable

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_UPDATES = 0.2
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    """`percentage` tells how far the current query is, and is negative when there is none."""

    def __init__(self, percentage: Callable[[], float]) -> None:
        self._percentage, self._step = percentage, ""
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._draw, daemon=True)

    def show(self, step: str) -> None:
        self._step = step

    def _draw(self) -> None:
        start = time.monotonic()
        if self._done.wait(_QUIET_SECONDS):
            return
        width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        while not self._done.is_set():
            percentage = self._percentage()
            known = f"{percentage:3.0f}% " if percentage >= 0 else ""
            line = f"{time.monotonic() - start:.0f} s  {known}{printable(self._step)}"
            print(_CLEAR_LINE + line[: width - 1], end="", file=sys.stderr, flush=True)
            self._done.wait(_SECONDS_BETWEEN_UPDATES)
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self._thread.is_alive():
            self._thread.join()
