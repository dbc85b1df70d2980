"""Errors that are shown to the user as they stand."""

from collections.abc import Sequence


class InputError(ValueError):
    """The data or a setting cannot be used. The message says what, where, and what to do next."""


class AmbiguousError(InputError):
    """A file can be read in several ways. Setting `option` to one of `choices` settles it."""

    def __init__(self, question: str, option: str, choices: Sequence[str]) -> None:
        flag = option.replace("_", "-")
        super().__init__(f"{question} Set --{flag} ({option}= in Python) to one of: {', '.join(choices)}.")
        self.question, self.option, self.choices = question, option, tuple(choices)
