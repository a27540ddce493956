"""What holds at an offset of a text: a value that changes in steps, and the line's number."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Steps(Generic[T]):
    """A value that changes at some offsets of a text."""

    def __init__(self, first: T) -> None:
        self.starts, self.values = [0], [first]

    def change(self, offset: int, value: T) -> None:
        """Offsets must come in order."""
        if value != self.values[-1]:
            self.starts.append(offset)
            self.values.append(value)

    def at(self, offset: int) -> T:
        return self.values[bisect_right(self.starts, offset) - 1]

    def within(self, start: int, end: int) -> Iterator[tuple[int, int, T]]:
        """The range cut at each change, with the value of each part. There is at least one."""
        first = bisect_right(self.starts, start)
        for index in range(first, bisect_left(self.starts, end)):
            yield start, self.starts[index], self.values[index - 1]
            start = self.starts[index]
        yield start, end, self.at(start)


class Lines:
    """Finds the line number of an offset, counting from the offset that was last asked for."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._line_end = "\n" if "\n" in text else "\r"
        self._offset, self._line = 0, 1

    def place(self, offset: int) -> str:
        self._line += self._text.count(self._line_end, self._offset, offset)
        self._line -= self._text.count(self._line_end, offset, self._offset)
        self._offset = offset
        return f"line {self._line}"
