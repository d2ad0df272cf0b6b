"""Tables with a planted structure or with none, and the text of a page."""

import numpy as np
import pandas as pd
from bs4 import BeautifulSoup

import pyfactominer as fm


def planted(seed=0, rows=120):
    """a1 to a3 against a4 and a5 make one factor, b1 to b3 another, and n1 and n2 are noise."""
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(2, rows))
    signal = dict(a1=a, a2=a, a3=a, a4=-a, a5=-a, b1=b, b2=b, b3=b, n1=0, n2=0)
    columns = {name: value + 0.4 * rng.normal(size=rows) for name, value in signal.items()}
    return pd.DataFrame(columns, [f"row{at}" for at in range(rows)])


def blobs(count, seed=0, size=30):
    """Group k, from 0, is high on xk and yk."""
    rng, group = np.random.default_rng(seed), np.repeat(np.arange(count), size)
    names = [f"{letter}{k}" for letter in "xy" for k in range(count)]
    values = 6 * np.tile(np.eye(count), 2)[group] + rng.normal(size=(len(group), 2 * count))
    return pd.DataFrame(values, columns=names), group


def noise(method, seed):
    """The result of a method on independent values, of a size that goes with the seed."""
    rng = np.random.default_rng(seed)
    rows, width = (30, 60, 150)[seed % 3], (4, 8)[seed % 2]
    X = pd.DataFrame(rng.normal(size=(rows, width))).add_prefix("x")
    Q = pd.DataFrame(rng.choice(list("abc"), (rows, width))).add_prefix("q")
    groups = np.arange(rows) % 3
    return {
        "PCA": lambda: fm.PCA(X),
        "unscaled": lambda: fm.PCA(X * np.arange(1, width + 1) ** 2, scale_unit=False),
        "GFA": lambda: fm.GFA(X + 10),
        "rotated": lambda: fm.rotate(fm.PCA(X), 2),
        "HCPC": lambda: fm.HCPC(fm.PCA(X)),
        "CA": lambda: fm.CA(rng.poisson(np.outer(rng.uniform(2, 6, 12), rng.uniform(2, 6, width)))),
        "MCA": lambda: fm.MCA(Q),
        "FAMD": lambda: fm.FAMD(X.join(Q.iloc[:, :2])),
        "MFA": lambda: fm.MFA(X.join(Q.iloc[:, :2]), group=[width, 2], type=["s", "n"]),
        "frequencies": lambda: fm.MFA(
            pd.DataFrame(rng.poisson(20, (rows, 6))).add_prefix("c"), [3, 3], ["f", "f"]
        ),
        "CaGalt": lambda: fm.CaGalt(pd.DataFrame(rng.poisson(3, (rows, 9))).add_prefix("w"), X),
        "DMFA": lambda: fm.DMFA(X.add(5 * groups, axis=0).assign(g=groups.astype(str)), "g"),
        "HMFA": lambda: fm.HMFA(
            X.join(Q.iloc[:, :2]), H=[[2, width - 2, 2], [2, 1]], type=["s", "s", "n"]
        ),
        "lda": lambda: fm.lda(X, groups),
        "qda": lambda: fm.qda(X, groups),
        "AFD": lambda: fm.AFD(X, groups),
        "discrimin": lambda: fm.discrimin(X, groups),
    }[method]()


def parsed(page):
    return BeautifulSoup(page, "html.parser")


def words(page):
    """What a reader sees, with plain spaces."""
    return parsed(page).main.get_text().replace("\N{NO-BREAK SPACE}", " ")


def headings(page):
    return [one.get_text().replace("\N{NO-BREAK SPACE}", " ") for one in parsed(page)("h2")]
