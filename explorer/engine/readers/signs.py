"""Weighing: every guess adds up the signs for and against each candidate, and its reason is the best sign."""

from typing import NamedTuple

HINT = 1
GOOD = 2
STRONG = 4
SURE = 8

Sign = tuple[object, int, str]
"""Whether it shows, its weight, which is negative if it speaks against the candidate, and its wording."""


class Evidence(NamedTuple):
    weight: int = 0
    reason: str = ""

    def __bool__(self) -> bool:
        return self.weight > 0


def weigh(*signs: Sign) -> Evidence:
    shown = [Evidence(weight, reason) for shows, weight, reason in signs if shows]
    best = max(shown, key=lambda sign: sign.weight, default=Evidence())
    return Evidence(sum(sign.weight for sign in shown), best.reason)
