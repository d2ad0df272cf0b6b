"""The library's messages in the terms of the command line."""

import contextlib
import re
from collections.abc import Collection, Iterator

IMPUTE_OFFER = "--impute estimates gaps from the other cells."
# Advice for Python, and what stands for it here.
_ADVICE = {
    "ask to overwrite|pass overwrite=True": "pass --overwrite",
    "give it the type 'category'": "name it in --categories",
    "make it the index": "name it in --row-names",
    r"write row_w=(count|survey)_weights\(w\)": r"pass --\1-weights in place of --row-w",
    r", as fillna\(0\) does": "",
}
_ESTIMATE_FIRST = re.compile(" Estimating them first.*")
_QUOTED_OR_NAME = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|(?P<name>[a-z_]+)(?P<equals>= ?)?""")
_SUBJECT = re.compile(r":| (must|has|needs) ")


def flag_of(option: str) -> str:
    """How an option of the library is typed."""
    return f"--{option.replace('_', '-')}"


def in_flags(message: object, options: Collection[str]) -> str:
    """A message on one line, with those `options` that it names spelled as flags.

    >>> in_flags("ncp must be 2, with quali_sup or sep=';'.", ["ncp", "quali_sup", "sep"])
    "--ncp must be 2, with --quali-sup or --sep ';'."
    """
    text = " ".join(str(message).removeprefix("X: ").splitlines())
    text = _ESTIMATE_FIRST.sub(f" {IMPUTE_OFFER}" if "impute" in options else "", text)
    for advice, instead in _ADVICE.items():
        text = re.sub(advice, instead, text)

    def spelled(match: re.Match[str]) -> str:
        if (name := match["name"]) not in options:
            return match[0]
        if match["equals"]:
            return f"{flag_of(name)} "
        # Elsewhere than as the subject, a name such as 'group' may be a plain word.
        is_subject = match.start() == 0 and _SUBJECT.match(text, match.end())
        return flag_of(name) if is_subject or "_" in name else name

    return _QUOTED_OR_NAME.sub(spelled, text)


@contextlib.contextmanager
def typed_as(flag: str, argument: str) -> Iterator[None]:
    """Have errors name `flag`, where its value goes to an `argument` of another name."""
    try:
        yield
    except ValueError as error:
        text = re.sub(rf"(?<![\w']){argument}\b", flag, str(error))
        raise ValueError(text.replace(f"{flag}=", f"{flag} ")) from error
