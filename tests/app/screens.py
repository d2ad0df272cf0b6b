"""Tabs of the app without a browser: what each shows, and its code."""

import ast
from dataclasses import dataclass

import numpy as np

import pyfactominer as fm
from pyfactominer.app import workspace
from pyfactominer.app.analysis import analysed, clustered
from pyfactominer.app.maps import map_of
from pyfactominer.app.opening import opening_of_file
from pyfactominer.app.sheets import script_of, sheets_of

DECATHLON = {"role-10": "sup", "role-11": "sup"}


def after(space, changes):
    """The tab after each control was given its value, none of which may be refused."""
    for control, value in changes.items():
        space = workspace.changed(space, control, value)
        assert space.refusal is None, space.refusal
    return space


def tab_on(name, changes=()):
    space = workspace.opened(opening_of_file(name))
    assert space.refusal is None, space.refusal
    return after(space, dict(changes))


@dataclass
class Screen:
    space: workspace.Workspace

    def __post_init__(self):
        self.outcome = analysed(self.space.source.table, self.space.settings)
        grouped = clustered(self.outcome, self.space.clustering)
        errors = [said.error for said in (*self.outcome.said.values(), grouped) if said.error]
        assert not errors, errors
        self.clustering = grouped.found
        self.clusters = grouped.found and grouped.found[0]
        self.map = map_of(self.outcome, self.space.view, self.clusters)

    def sheets(self, tab):
        return sheets_of(tab, self.outcome, self.space.axis, self.clusters)

    def code(self, tab="map", sheet=None, drawn=True):
        picture = self.map if drawn else None
        return script_of(self.space.source, self.outcome, self.clustering, picture, tab, sheet)


def run_python(code, names):
    """The value of a script's last line."""
    *lines, last = ast.parse(code).body
    exec(compile(ast.Module(lines, []), "<script>", "exec"), names)
    return eval(compile(ast.Expression(last.value), "<script>", "eval"), names)


def french_file(folder):
    """The decathlon as a French spreadsheet saves it, under a title."""
    table = fm.load_dataset("decathlon").rename(columns={"Competition": "Compétition"})
    path = folder / "décathlon.csv"
    path.write_bytes(f"Résultats\n{table.to_csv(sep=';', decimal=',')}".encode("cp1252"))
    return path


def with_gaps(name, folder, columns):
    table = fm.load_dataset(name).iloc[:60, columns]
    path = folder / f"{name}.csv"
    table.mask(np.random.default_rng(0).random(table.shape) < 0.04).to_csv(path)
    return path
