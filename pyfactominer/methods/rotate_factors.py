"""The correlation ratios of supplementary factors with rotated axes."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.rotation import Loadings
from pyfactominer.core.rows import Rows
from pyfactominer.core.types import Floats, Ints
from pyfactominer.methods.rotate_turn import Turn, leading, with_leading
from pyfactominer.methods.supplementary import sup_levels
from pyfactominer.tables.categories import with_yes_no_labels
from pyfactominer.tables.indicators import Indicators
from pyfactominer.tables.levels import factor
from pyfactominer.tables.roles import as_counts


def _ratios(means: Floats, shares: Floats, sizes: Ints) -> Floats:
    """From each level's mean standardised scores and its share of the rows."""
    return Loadings(means * np.sqrt(shares)[:, None], sizes, np.ones(len(sizes))).links()


def turned_factors(res: Any, turn: Turn) -> Any:
    """The `quali_sup` of a PCA or a FAMD, where a factor with gaps counts its known rows only."""
    if (block := turn.centres(res.quali_sup)) is None:
        return None
    call, weights = res.call.quali_sup, res._row_weights()
    total = np.asarray(as_counts(weights)).sum()
    sizes, shares = call.modalite.to_numpy(), call.nombre.to_numpy() / total
    eta2 = _ratios(leading(block.coord, turn.dim) / turn.after, shares, sizes)
    if (gaps := np.add.reduceat(shares, np.cumsum(sizes) - sizes) < 1 - 1e-10).any():
        table, scores = res.active_table(), leading(res.ind.coord, turn.dim) @ turn.of_scores
        columns = {name: factor(table[name]) for name in block.eta2.index[gaps]}
        eta2[gaps] = sup_levels(columns, Rows(len(table), weights=weights), scores).eta2
    return replace(block, eta2=with_leading(block.eta2, eta2))


def turned_mca_factors(res: Any, block: Any, turn: Turn) -> Any:
    """`block`, the turned `quali_sup` of an MCA, with its `eta2`. Gaps take the levels' shares."""
    if block is None:
        return None
    call, table, weights = res.call, res.active_table(), res._row_weights()
    factors = with_yes_no_labels({name: pd.Categorical(table[name]) for name in block.eta2.index})
    if call.tab_disj is not None:  # the ratios are then of the answers given, as before turning
        scores = leading(res.ind.coord, turn.dim) @ turn.of_scores
        eta2 = sup_levels(factors, Rows(len(table), weights=weights), scores).eta2
        return replace(block, eta2=with_leading(block.eta2, eta2))
    every = Indicators(factors)
    held = every.levels.isin(block.coord.index)
    sizes = np.add.reduceat(held.astype(int), np.cumsum(every.sizes) - every.sizes)
    sums = [
        np.bincount(values.codes.astype(int) + 1, weights, len(values.categories) + 1)[1:]
        for values in factors.values()
    ]
    shares = np.concatenate([each / each.sum() for each in sums])[held]
    means = leading(block.coord, turn.dim) / (turn.after if call.method == "Burt" else 1)
    return replace(block, eta2=with_leading(block.eta2, _ratios(means, shares, sizes)))
