"""How often something may be asked for. The counts are this process's own."""

import math
import time

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from utils.errors import TooMany


class Rate:
    def __init__(self, what: str, most: int, minutes: int = 1) -> None:
        self._limit = RateLimitItemPerMinute(most, minutes)
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        period = "a minute" if minutes == 1 else f"in {minutes} minutes"
        self._cause = f"That is more than {most:,} {what} {period}."

    def count(self, *key: str) -> None:
        """Raises TooMany when this one is past the limit."""
        if not self._limiter.hit(self._limit, *key):
            reset = self._limiter.get_window_stats(self._limit, *key).reset_time
            seconds = max(1, math.ceil(reset - time.time()))
            raise TooMany(self._cause, f"Try again in {seconds} s.", seconds)

    def forget(self, *key: str) -> None:
        self._limiter.clear(self._limit, *key)
