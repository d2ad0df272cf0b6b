"""The `pyfactominer` command: read a file, run an analysis, print it, and write its results."""

import argparse
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import pyfactominer as fm
from pyfactominer import app, lazy
from pyfactominer.cli import parquet
from pyfactominer.cli.analyses import ANALYSES
from pyfactominer.cli.options import READING, UsageError, build_parser
from pyfactominer.cli.outputs import outputs_of
from pyfactominer.io.datasets import list_datasets, load_dataset
from pyfactominer.io.read import read_table
from pyfactominer.io.write import require_free, write_files
from pyfactominer.r.install import install


def _table(arguments: argparse.Namespace) -> Any:
    given = {name: value for name in READING if (value := getattr(arguments, name)) is not None}
    bundled = not Path(arguments.file).is_file() and arguments.file in list_datasets().index
    if not bundled and not parquet.is_parquet(arguments.file):
        return read_table(arguments.file, **given)
    if given:
        flag = next(iter(given)).replace("_", "-")
        raise UsageError(f"--{flag} is for files of text and workbooks.")
    return load_dataset(arguments.file) if bundled else parquet.read(arguments)


def _in_flags(message: object, options: Sequence[str]) -> str:
    """A message of the library on one line, with its Python options spelled as flags."""

    def flag(match: re.Match[str]) -> str:
        name = match["name"]
        if name in options and (match["equals"] or "_" in name):
            return f"--{name.replace('_', '-')}{' ' * bool(match['equals'])}"
        return match[0]

    quoted_or_name = r"""(?<!\w)'[^']*'|"[^"]*"|(?P<name>[a-z_]+)(?P<equals>= ?)?"""
    return re.sub(quoted_or_name, flag, " ".join(str(message).removeprefix("X: ").splitlines()))


def _analyse(arguments: argparse.Namespace) -> int:
    if arguments.report:
        require_free(arguments.report, arguments.overwrite)
    table = _table(arguments)
    result = ANALYSES[arguments.command](table, arguments)
    outputs = outputs_of(result, arguments)
    checks = [fm.r.compare(each) for each in outputs.results] if arguments.check_r else []
    if arguments.out:
        large = {} if isinstance(table, pd.DataFrame) else parquet.lazy_tables(result, arguments)
        written = write_files(arguments.out, outputs.files(), arguments.overwrite)
        if large:
            parquet.write(large)
        print(f"Wrote {len(written) + len(large)} files in {arguments.out}", file=sys.stderr)
    if arguments.report:
        options = {"language": arguments.language, "overwrite": arguments.overwrite}
        print(f"Wrote {fm.report(outputs.reported, arguments.report, **options)}", file=sys.stderr)
    print(outputs.text, *checks, sep="\n\n", flush=True)
    return int(not all(check.ok for check in checks))


def _run(arguments: argparse.Namespace) -> int:
    if arguments.command == "app":
        app.run(arguments.file, port=arguments.port, browser=not arguments.no_browser)
    elif arguments.command == "install-r":
        print(f"R is ready in {install()}")
    elif arguments.scheduler and not parquet.is_parquet(arguments.file):
        raise UsageError("--scheduler is for Parquet files and folders.")
    elif arguments.scheduler:
        with lazy.scheduler(arguments.scheduler):
            return _analyse(arguments)
    else:
        return _analyse(arguments)
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and give its exit status: 0, 1 if R disagrees, or 2 for bad input."""
    options: list[str] = []

    def say(kind: str, message: object) -> None:
        print(f"pyfactominer: {kind}: {_in_flags(message, options)}", file=sys.stderr)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a console without accents
    with warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda message, *_, **__: say("warning", message)
        try:
            arguments = build_parser().parse_args(argv)
            options += vars(arguments)
            return _run(arguments)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except FileExistsError as error:
            say(
                "error",
                re.sub("ask to overwrite|pass overwrite=True", "pass --overwrite", str(error)),
            )
        except OSError as error:
            say("error", f"{error.strerror}: {error.filename!r}" if error.filename else error)
        except (ValueError, TypeError, MemoryError, ImportError, fm.r.RNotFound) as error:
            say("error", error)
        return 2
