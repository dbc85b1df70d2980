"""A student's progress through the lessons, kept from one run to the next."""

from explorer.ui.preferences import Preferences

PLACES = "lesson places"
ANSWERS = "lesson answers"
MARKS = "lesson marks"


class Record:
    """A lesson is known by its fingerprint."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    def place(self, lesson: str) -> int:
        """The step at which the student left it."""
        place = self._entries(PLACES).get(lesson)
        return place if isinstance(place, int) else 0

    def answer(self, lesson: str, step: int) -> str | None:
        answer = self._entries(ANSWERS).get(f"{lesson} {step}")
        return answer if isinstance(answer, str) else None

    def is_right(self, lesson: str, step: int) -> bool:
        return self._entries(MARKS).get(f"{lesson} {step}") is True

    def score(self, lesson: str, questions: int) -> str:
        """Such as "2 of 3 right", or nothing before the first answer."""
        marks = [mark for key, mark in self._entries(MARKS).items() if key.startswith(lesson)]
        return f"{marks.count(True)} of {questions} right" if marks else ""

    def keep_place(self, lesson: str, step: int) -> None:
        self._keep(PLACES, lesson, step)

    def keep_answer(self, lesson: str, step: int, answer: str | None, right: bool) -> None:
        self._keep(ANSWERS, f"{lesson} {step}", answer)
        self._keep(MARKS, f"{lesson} {step}", right)

    def forget(self) -> None:
        for kind in (PLACES, ANSWERS, MARKS):
            self._preferences.set(kind, {})

    def _entries(self, kind: str) -> dict[str, object]:
        return self._preferences.get(kind, dict[str, object]())

    def _keep(self, kind: str, key: str, value: object) -> None:
        self._preferences.set(kind, self._entries(kind) | {key: value})
