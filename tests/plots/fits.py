"""Analyses with every kind of element: the method's name, the table and the options."""

import functools

import numpy as np

import pyfactominer as fm
from pyfactominer import R, load_dataset


def children():
    table = load_dataset("children")
    table = table.assign(g=list("uvw") * 6, q=np.arange(18.0) ** 2, wave=np.sin(np.arange(18)))
    roles = {"row_sup": R[15:18], "col_sup": R[6:8], "quali_sup": R[9], "quanti_sup": R[10:11]}
    return "CA", table, roles


def poison():
    roles = {"ind_sup": R[2, 10, 30], "quanti_sup": R[1:2], "quali_sup": R[3:4]}
    return "MCA", load_dataset("poison"), roles


def wine():
    table = load_dataset("wine").iloc[:, [*range(8), 29, 30]]
    return "FAMD", table, {"ind_sup": R[3, 7], "sup_var": R[1, 9, 10]}


FITS = {
    "children": children,
    "poison": poison,
    "wine": wine,
    "specific": lambda: ("MCA", load_dataset("poison").iloc[:, 4:10], {"excl": R[1, 4]}),
    "burt": lambda: ("MCA", load_dataset("poison").iloc[:, 4:10], {"method": "Burt"}),
}


@functools.cache
def fit(name):
    method, table, options = FITS[name]()
    return getattr(fm, method)(table, **options)
