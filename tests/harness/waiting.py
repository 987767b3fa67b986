"""Waiting for something to happen, rather than for time to pass."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def wait_until(condition: Callable[[], T | None], what: str, seconds: float = 60) -> T:
    """Returns the condition's first true value. `what` names it in the failure."""
    deadline = time.monotonic() + seconds
    pause = 0.02
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s in vain until {what}")
        time.sleep(pause)

        # Asking costs a session, and takes the processor from the very work that is awaited.
        pause = min(pause * 1.25, 0.4)
    return value
