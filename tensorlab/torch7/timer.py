"""A stopwatch."""

import os
import time
from typing import Self


def _clocks() -> dict[str, float]:
    process = os.times()
    return {"real": time.perf_counter(), "user": process.user, "sys": process.system}


class Timer:
    """Runs from the moment that it is made."""

    _typename = "torch.Timer"

    def __init__(self) -> None:
        self._started: dict[str, float] | None = _clocks()
        self._banked = dict.fromkeys(self._started, 0.0)

    def time(self) -> dict[str, float]:
        """Seconds so far: `real` on the wall, `user` and `sys` on the processor."""
        if self._started is None:
            return dict(self._banked)
        now = _clocks()
        return {key: self._banked[key] + (now[key] - self._started[key]) for key in now}

    def stop(self) -> Self:
        """Pause, keeping the time so far."""
        self._banked, self._started = self.time(), None
        return self

    def resume(self) -> Self:
        """Go on after `stop`."""
        self._started = self._started or _clocks()
        return self

    def reset(self) -> Self:
        """Go back to zero, running or stopped as before."""
        self._banked = dict.fromkeys(self._banked, 0.0)
        self._started = self._started and _clocks()
        return self
