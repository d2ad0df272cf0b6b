"""Messages that carry the names of arguments as data, so that they can be told in other terms.

`ValueError(Argument("ncp") + " must be 2.")` reads as plain text in Python. The command line puts
its flag in the argument's place, and the app its control. Join the parts with `+`: an f-string
would flatten them.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Self


class Message(str):
    """Text that keeps the parts it was added up from, so that an `Argument` is still known as one.

    >>> message = Argument("ncp") + " must be 2."
    >>> message, message.parts[0].name
    ('ncp must be 2.', 'ncp')
    """

    parts: tuple[str, ...]

    def __new__(cls, *parts: str) -> Self:
        message = super().__new__(cls, "".join(parts))
        message.parts = tuple(part for each in parts for part in parts_of(each))
        return message

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)


class Argument(Message):
    """The name of an argument, or `name=value`. The command line and the app have their own."""

    name: str
    value: str | None

    def __new__(cls, name: str, value: str | None = None) -> Self:
        argument = super().__new__(cls, name if value is None else f"{name}={value}")
        argument.name, argument.value = name, value
        return argument


class Advice(Message):
    """Words that only make sense in Python. By their `topic`, others can put in their own."""

    topic: str

    def __new__(cls, topic: str, words: str = "") -> Self:
        advice = super().__new__(cls, words)
        advice.topic = topic
        return advice

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.topic, str(self)


def parts_of(message: object) -> tuple[str, ...]:
    """The plain text, arguments and advice that a message, an error or a warning is made of."""
    if isinstance(message, BaseException) and message.args == (str(message),):
        message = message.args[0]
    if type(message) is Message:
        return message.parts
    return (message if isinstance(message, str) else str(message),)


def message_of(error: BaseException) -> Message:
    """What an error says, to be added to."""
    return Message(*parts_of(error))


def reworded(message: object, names: Mapping[str, str], advice: Mapping[str, str], to: str) -> str:
    """A message with other `names` for its arguments, and other `advice` on these topics.

    `to` goes between such a name and its value. That it is about the table `X` goes without saying.

    >>> reworded("Pass " + Argument("sep", "';'"), {"sep": "--sep"}, {}, " ")
    "Pass --sep ';'"
    """

    def word(part: str) -> str:
        if isinstance(part, Argument) and part.name in names:
            return names[part.name] + (f"{to}{part.value}" if part.value else "")
        return advice.get(part.topic, part) if isinstance(part, Advice) else part

    first, *others = parts_of(message)
    if isinstance(first, Argument) and first.name == "X" and others[0].startswith(": "):
        first, others[0] = "", others[0].removeprefix(": ")
    return "".join(map(word, [first, *others]))


@contextmanager
def known_as(name: str, argument: str) -> Iterator[None]:
    """Have errors say `name` for an `argument`, whose value the user gave under that name."""
    try:
        yield
    except ValueError as error:
        parts = (
            Argument(name, part.value)
            if isinstance(part, Argument) and part.name == argument
            else part
            for part in parts_of(error)
        )
        raise ValueError(Message(*parts)) from error
