"""What an MFA works out its partial points and predictions from, which no R object holds."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfactominer.core.types import Floats
from pyfactominer.io.r_data import array_of, frame_of
from pyfactominer.io.r_format import RObject
from pyfactominer.methods.mfa.fit import BalancedPCA, balance_groups, category_blocks
from pyfactominer.methods.mfa.mfa import MFA
from pyfactominer.methods.mfa.table import GroupedTable, grouped_table
from pyfactominer.r.form import Absent, Fields, with_fields
from pyfactominer.r.forms_groups import gives, matching, refitted
from pyfactominer.tables.levels import bear_name, level_names
from pyfactominer.tables.not_data import AsStored
from pyfactominer.tables.variable_groups import groups_of, names_in
from pyfactominer.tables.weights import Weights


def _estimates(frame: pd.DataFrame, kinds: tuple[str, ...], value: RObject) -> Floats | None:
    """With `tab.comp`, R's table keeps its gaps, and the separate analyses have the estimates."""
    if not frame.isna().any(axis=None):
        return None
    if "m" in kinds:
        raise ValueError("the estimates for a mixed group can't be read. Fit it again here")
    pairs = zip(kinds, value.at("separate.analyses").data, strict=True)
    parts = (frame_of(own.at("call$Xtot" if kind == "n" else "call$X")) for kind, own in pairs)
    return np.hstack([part.loc[frame.index].to_numpy(dtype=float) for part in parts])


def _table(fields: Fields, value: RObject) -> GroupedTable:
    """From `call`, whose frequencies are no longer counts, and so are read as centred numbers."""
    call, rows = fields["call"], fields["ind"]["cos2"].index
    frame, names, kinds = call["X"], call["name_group"], call["type"]
    scaled = (each.at("call$scale.unit") for each in value.at("separate.analyses").data)
    types = [
        kind if kind in "nm" else "s" if unit.data[0] else "c"
        for kind, unit in zip(kinds, scaled, strict=True)
    ]
    aside = [nature.endswith(".sup") for nature in call["nature_group"]]
    groups = groups_of(frame, call["group"], types, names, np.array(aside))
    split = frame.index.get_indexer(rows), np.flatnonzero(~frame.index.isin(rows))
    weights = call["row_w_init"].loc[rows].to_numpy(dtype=float)
    frame = frame.iloc[np.concatenate(split)]
    split = np.arange(len(rows)), np.arange(len(rows), len(frame))
    with warnings.catch_warnings(action="ignore"):
        given = None if (weights == 1).all() else Weights.of_result(weights)
        table = grouped_table(frame, groups, split, given, _estimates(frame, kinds, value))

    recoded = {}
    for name in names_in(groups, "factors"):  # R renames the levels that factors share
        levels = level_names(pd.Categorical(frame[name]).categories)
        if bear_name(levels, name):
            recoded[name] = {level.removeprefix(f"{name}_"): level for level in levels}
    table = replace(table, recoded={**recoded, **table.recoded})
    if not any(counted := [kind == "f" for kind in kinds]):
        return table
    groups = [replace(g, type="f") if f else g for g, f in zip(groups, counted, strict=True)]
    table = replace(
        table, groups=groups, kinds=np.where(table.by_column(counted), "f", table.kinds)
    )
    if not any(group.active and group.type == "f" for group in groups):
        return table
    unkept: Any = Absent("MFA", "To place new frequencies, fit it again here.")
    return replace(table, frequencies=unkept)


def _theirs(fields: Fields, value: RObject) -> tuple[BalancedPCA, tuple[Floats, int]]:
    """For an MFA that R made: its fit, and the weights and `ncp` of its separate analyses."""
    table, scores = _table(fields, value), fields["ind"]["coord"]
    alone, ncp = table.metric.weights.copy(), scores.shape[1]
    analyses = value.at("separate.analyses").data
    for group, at, own in zip(table.groups, table.spans, analyses, strict=True):
        if group.type in "scf":
            alone[at] = array_of(own.at("call$col.w"))
        elif (excluded := own.at("call$excl")) is not None:
            alone[at.start + array_of(excluded).astype(int) - 1] = 0
        ncp = max(ncp, int(own.at("call$ncp").data[0]))
    weights = balance_groups(alone, table.spans, [table.axes(at, alone, 1) for at in table.spans])
    weights[table.active] = fields["call"]["col_w"].to_numpy() * (alone[table.active] > 0)
    scores = scores.loc[table.index].to_numpy()
    fit = matching(BalancedPCA.of(table, weights, scores.shape[1]), scores)
    if not gives(fit, scores):
        raise ValueError("its coordinates don't follow from its table")
    return fit, (alone, ncp)


def rebuilt(fields: Fields, value: RObject) -> Fields:
    """The fit, in each block that reads it."""
    call = fields["call"]
    if fields.get("_recipe"):
        aside = fields["_recipe"].arguments.get("ind_sup")
        again = refitted(MFA, fields, ind_sup=AsStored(aside.parts if aside else ()))
        fit, alone = matching(again.call._fit, fields["ind"].coord.to_numpy()), again._alone
    else:
        fit, alone = _theirs(fields, value)
        owners = fit.table.level_owners()
        for name, block in category_blocks(fit, owners.index).items():
            if isinstance(fields.get(name), dict):  # with tab.comp, R has no v-tests
                fields[name].setdefault("v_test", block.v_test)
        call = with_fields(call, variable=owners, group_of=fit.table.group_names())
    blocks = {"call": call, "ind": fields["ind"], "ind_sup": fields.get("ind_sup")}
    found = {name: block and with_fields(block, _fit=fit) for name, block in blocks.items()}
    return found | {"_alone": alone}
