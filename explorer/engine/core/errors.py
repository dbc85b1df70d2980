"""Errors that are shown to the user. An error's class is its kind, and its attributes are its values."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Keyword:
    """A setting or reading option that a message names. Each interface has its own way to spell it."""

    key: str
    value: object = None

    def __str__(self) -> str:
        """As Python has it."""
        return f"`{self.key}`" if self.value is None else f"`{self.key}={self.value!r}`"


class InputError(ValueError):
    """The data, a setting or a file cannot be used. The message says what, where, and what to do next.

    Parameters
    ----------
    *parts : str or Keyword
        The pieces of the message, in order.

    Examples
    --------
    >>> try:
    ...     explorer.cluster([[1, 2, 3]])
    ... except explorer.InputError as error:
    ...     print(error)
    Clustering needs at least 2 series, and there is 1.
    """

    def __init__(self, *parts: str | Keyword) -> None:
        super().__init__(*parts)
        self.parts = parts
        self.place = ""
        """The file or step that it is about, which comes before the message."""

    def __str__(self) -> str:
        return self.worded(str)

    def worded(self, spell: Callable[[Keyword], str], *, placed: bool = True) -> str:
        """The message, with each setting that it names as `spell` gives it."""
        text = "".join(part if isinstance(part, str) else spell(part) for part in self.parts)
        return f"{self.place}: {text}" if self.place and placed else text


class AmbiguousError(InputError):
    """A file can be read in several ways. Setting `option` to one of `choices` settles it."""

    def __init__(self, question: str, option: str, choices: Sequence[str]) -> None:
        super().__init__(f"{question} Set ", Keyword(option), f" to one of: {', '.join(choices)}.")
        self.question = question
        self.option = option
        self.choices = tuple(choices)


class TooLargeError(InputError):
    """The exact tree does not fit in memory. A tree of `sample` series would, as would one of `profile`s."""

    def __init__(self, reason: str, sample: int, profile: str = "") -> None:
        mean: list[str | Keyword] = (
            [f", or each series' mean {profile}, with ", Keyword("profile", profile)] if profile else []
        )
        super().__init__(f"{reason} Cluster a sample instead, with ", Keyword("sample", sample), *mean, ".")
        self.profile = profile
        self.reason = reason
        self.sample = sample


@contextmanager
def errors_in(place: str) -> Iterator[None]:
    """Say where any `InputError` inside it arose."""
    try:
        yield
    except InputError as error:
        error.place = f"{place}: {error.place}" if error.place else place
        raise
