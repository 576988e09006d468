"""Where a simulation's notes and progress go."""

import os
import sys
from collections import deque


class Console:
    """Writes to whatever `sys.stderr` is at the time, so that a notebook shows it in the cell."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self.notes: deque[str] = deque(maxlen=1000)
        self._passing_width = 0

    def tell(self, note: bytes) -> None:
        text = note.decode(errors="backslashreplace")
        self.notes.append(text)
        self._write(f"lockstep: {text}\n")

    def tell_in_passing(self, note: bytes) -> None:
        """Shows a line that the next one replaces. An empty one erases it."""
        line = f"lockstep: {note.decode()}" if note else ""
        if self.is_live():
            # Padded with spaces, since notebooks do not know the escape that erases a line.
            width, self._passing_width = self._passing_width, len(line)
            self._write(f"\r{line:{width}}" + ("" if line else "\r"))
        elif line:
            self._write(f"{line}\n")

    def is_live(self) -> bool:
        """Whether a line can take another's place, as it cannot in a log."""
        if type(sys.stderr).__module__.startswith("ipykernel"):
            return True
        return sys.stderr is not None and sys.stderr.isatty() and os.getenv("TERM") != "dumb"

    def _write(self, text: str) -> None:
        if not self.quiet and sys.stderr is not None:
            sys.stderr.write(text)
            sys.stderr.flush()
