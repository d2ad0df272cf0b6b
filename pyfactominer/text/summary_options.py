"""The options that the summaries of all factor analyses take."""

import functools
import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TextIO, TypeAlias

from pyfactominer.io.write import write_file
from pyfactominer.results.printout import Printout
from pyfactominer.tables.messages import check_flag, check_integer, quoted, require_known

Destination: TypeAlias = str | os.PathLike[str] | TextIO | None
Options = ParamSpec("Options")
OPENING = "\nCall:"


@dataclass(frozen=True)
class Shown:
    """How much a summary shows, and where else it goes. The fields are R's options, checked."""

    nb_dec: int
    nbelements: int
    nbind: int
    ncp: int
    align_names: bool
    file: Destination


def shown(
    nb_dec: int = 3,
    nbelements: float = 10,
    nbind: float | None = None,
    ncp: float = 3,
    align_names: bool = True,
    file: Destination = None,
) -> Shown:
    """nb_dec: the number of decimals.
    nbelements: the most rows in a table. `float("inf")` shows them all.
    nbind: the most individuals, if that is not `nbelements`. 0 leaves them out.
    ncp: the number of axes shown, at most those that the analysis kept.
    align_names: give the names one width in all the tables.
    file: a path or an open text file, which gets the text as well. An earlier summary at the
        path is replaced, and any other file is refused.
    """
    most = check_integer("nbelements", nbelements, least=0)
    return Shown(
        check_integer("nb_dec", nb_dec, least=0),
        most,
        most if nbind is None else check_integer("nbind", nbind, least=0),
        check_integer("ncp", ncp),
        check_flag("align_names", align_names),
        None if file == "" else file,
    )


def summary_method(
    read: Callable[Options, Shown],
) -> Callable[[Callable[[Any, Shown], Printout]], Callable[Concatenate[Any, Options], Printout]]:
    """Turn `layout(res, show)` into a method with the options of `read`, which `help` shows."""

    def decorate(
        layout: Callable[[Any, Shown], Printout],
    ) -> Callable[Concatenate[Any, Options], Printout]:
        @functools.wraps(layout)
        def summary(res: Any, /, *arguments: Options.args, **options: Options.kwargs) -> Printout:
            require_known(options, taken)
            show = read(*arguments, **options)
            printout = layout(res, show)
            if show.file is not None:
                _write(printout, show.file)
            return printout

        own = inspect.signature(layout)
        vars(summary)["__signature__"] = own.replace(
            parameters=[own.parameters["res"], *taken.values()]
        )
        summary.__doc__ = f"{inspect.getdoc(layout)}\n\n{inspect.getdoc(read)}"
        return summary

    taken = inspect.signature(read).parameters
    return decorate


def _write(printout: Printout, file: Any) -> None:
    """Write to an open file, or to a path that is free or holds an earlier summary."""
    text = f"{printout}\n"
    if isinstance(file, str | os.PathLike):
        path = Path(file).expanduser()
        if path.is_file():
            with path.open(encoding="utf-8", errors="replace") as earlier:
                start = earlier.read(len(OPENING))
            if start not in ("", OPENING):
                raise FileExistsError(
                    f"{quoted(str(path))} exists and is not an earlier summary, so it was left "
                    "as it is. Give file= another name, or delete that file first."
                )
        if path.is_char_device() or path.is_fifo():  # such as /dev/stdout
            path.write_text(text, encoding="utf-8")
        else:
            write_file(path, text.encode(), overwrite=True)
    elif hasattr(file, "write"):
        file.write(text)
    else:
        raise TypeError(f"file must be a path or an open text file, not {quoted(file)}.")
