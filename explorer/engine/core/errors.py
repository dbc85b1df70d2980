"""Errors that are shown to the user as they stand."""

from collections.abc import Sequence


def flag(key: str) -> str:
    """A keyword as the command line spells it."""
    return "--" + key.replace("_", "-")


class InputError(ValueError):
    """The data or a setting cannot be used. The message says what, where, and what to do next."""


class AmbiguousError(InputError):
    """A file can be read in several ways. Setting `option` to one of `choices` settles it."""

    def __init__(self, question: str, option: str, choices: Sequence[str]) -> None:
        super().__init__(
            f"{question} Set {flag(option)} ({option}= in Python) to one of: {', '.join(choices)}."
        )
        self.question, self.option, self.choices = question, option, tuple(choices)
