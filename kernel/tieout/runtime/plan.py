"""The to-do list, which the proposer revises and a person may overrule."""

from collections.abc import Sequence
from typing import Literal

from tieout.models.proposer import Step


class Plan:
    """Steps are known by their titles, so that a revision cannot reopen what a person closed."""

    def __init__(self) -> None:
        self._titles: Sequence[str] = ()
        self._closed: dict[str, Literal["skipped", "advanced"]] = {}
        self._begun: set[str] = set()
        self._active: str | None = None

    @property
    def steps(self) -> list[Step]:
        return [self._step(title) for title in self._titles]

    def revise(self, titles: Sequence[str]) -> None:
        self._titles = titles

    def begin(self, number: int | None) -> None:
        """Note that the proposer is now working on this step, or on none."""
        self._active = self._title(number)
        if self._active is not None:
            self._begun.add(self._active)

    def close(self, title: str, how: Literal["skipped", "advanced"]) -> None:
        self._closed[title] = how

    def is_closed(self, number: int | None) -> bool:
        return self._title(number) in self._closed

    def _title(self, number: int | None) -> str | None:
        return self._titles[number - 1] if number and 0 < number <= len(self._titles) else None

    def _step(self, title: str) -> Step:
        if title in self._closed:
            return Step(title, self._closed[title])
        if title == self._active:
            return Step(title, "active")
        return Step(title, "done" if title in self._begun else "open")
