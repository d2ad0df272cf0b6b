"""MFAs and HMFAs with every kind of element."""

import functools

import numpy as np

import pyfactominer as fm
from pyfactominer import R, load_dataset


def wine():
    table = load_dataset("wine").iloc[:, [*range(10), 29, 30]].assign(g=list("uvw") * 7)
    return table, dict(
        group=[2, 5, 3, 2, 1],
        type=["n", "s", "s", "s", "n"],
        name_group=["orig", "olf", "vis", "ens", "gg"],
        num_group_sup=R[4, 5],
        ind_sup=R[3, 7],
    )


def counts():
    table = load_dataset("mortality")
    table = table.loc[table.sum(axis=1).nlargest(12).index].iloc[:, [4, 5, 6, 13, 14, 15, 8, 17]]
    table = table.assign(wave=np.sin(np.arange(12)), rank=np.arange(12.0))
    return table, dict(group=[3, 3, 2, 2], type=["f", "f", "f", "c"], num_group_sup=R[3])


FITS = {"wine": wine, "counts": counts}
HIERARCHIES = {
    "two": lambda: (wine()[0].iloc[:, :12], [[2, 5, 3, 2], [2, 2]], ["n", "s", "c", "s"]),
    "three": lambda: (wine()[0].iloc[:8, 2:12], [[2, 2, 2, 2, 2], [1, 2, 2], [2, 1]], ["s"] * 5),
}


@functools.cache
def fit(name):
    table, options = FITS[name]()
    return fm.MFA(table, **options)


@functools.cache
def hierarchy(name):
    return fm.HMFA(*HIERARCHIES[name]())


def segments(scene):
    """The two ends of each segment of a scene, as a row."""
    paths = [line.xy for line in scene.lines if not line.filled]
    return np.vstack(paths).reshape(-1, 3, 2)[:, :2].reshape(-1, 4)
