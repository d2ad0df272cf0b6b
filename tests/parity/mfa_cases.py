"""R's MFA, less its known faults, and with its free signs settled, to compare ours with."""

import numpy as np
import pandas as pd

import pyfactominer as fm
from pyfactominer.r.checking.comparer import Freedom
from pyfactominer.r.live import session
from tests.parity.check import differences, freedom_of
from tests.parity.test_mca import _EXCLUDED

# Each line mends one fault that test_mfa_differences.py shows, from R's own figures.
_MENDED = """
call <- res$call; n <- length(call$row.w)
active <- setdiff(seq_along(call$group), call$num.group.sup)
total <- if (sum(call$row.w.init) < 3) n else sum(call$row.w.init)
res$summary.quali$effectif <- res$summary.quali$effectif * total / nrow(call$X)
if (!is.null(call$ind.sup) && !is.null(res$summary.quanti)) {
  numbers <- call$X[1:n, res$summary.quanti$variable]
  res$summary.quanti$minimum <- unname(round(sapply(numbers, min), 2))
  res$summary.quanti$maximum <- unname(round(sapply(numbers, max), 2))
}
if ("m" %in% call$type[active] || reweighted)
  res$group$cos2 <- res$group$coord^2 / res$group$dist2
for (k in which(call$col.w < 1e-14)) {  # excl: dividing by the root of 1e-15 leaves noise
  r <- cov.wt(cbind(call$XTDC[1:n, k], res$ind$coord), call$row.w, cor = TRUE)$cor[1, -1]
  pca <- res$global.pca; pca$var$coord[k, ] <- pca$var$cor[k, ] <- r; pca$var$cos2[k, ] <- r^2
  pca$svd$V[k, ] <- r / pca$svd$vs[1:call$ncp]; res$global.pca <- pca
}
for (g in which(call$type == "m")) {
  alone <- res$separate.analyses[[g]]
  names(alone$call$centre) <- c(rownames(alone$quanti.var$coord), names(alone$call$prop))
  if (!is.null(call$ind.sup)) alone$quali.var$cos2 <-
    FAMD(alone$call$X[1:n, ], call$ncp, FALSE, row.w = call$row.w)$quali.var$cos2
  res$separate.analyses[[g]] <- alone
}
if (sum(call$row.w.init) < 3 && !is.null(call$quali.sup)) {
  retest <- function(v, shares) v * sqrt(shares * (n - 1) / (1 - shares))
  pca <- res$global.pca; shares <- call$quali.sup$nombre
  v <- retest(sweep(pca$quali.sup$coord, 2, pca$svd$vs[1:call$ncp], "/"), shares)
  res$global.pca$quali.sup$v.test <- v
  res$call$quali.sup$nombre <- res$global.pca$call$quali.sup$nombre <- shares * n
  for (block in intersect(c("quali.var", "quali.var.sup"), names(res)))
    res[[block]]$v.test <- v[rownames(res[[block]]$v.test), ]
  for (g in which(call$type %in% c("n", "m"))) {
    alone <- res$separate.analyses[[g]]; method <- if (call$type[g] == "n") MCA else FAMD
    block <- if (call$type[g] == "n") "var" else "quali.var"
    again <- method(alone$call$X[1:n, ], alone$call$ncp, graph = FALSE, row.w = call$row.w * n)
    res$separate.analyses[[g]][[block]]$v.test <- again[[block]]$v.test
  }
}
res"""


def in_r(table, **options):
    excl = options.get("excl")
    if excl is not None:
        options["excl"] = session.evaluate("unname(x)", x=dict(enumerate(excl)))
    return session.call("MFA", table, **options, graph=False)


def mended(table, **options):
    return session.evaluate(
        _MENDED, res=in_r(table, **options), reweighted="weight_col_mfa" in options
    )


def _settle_partial_axes(ours, theirs, freedoms):
    """Both blocks, with free signs aligned and without the axes that R makes of noise."""
    signs, kept = [], []
    for name, free in freedoms.items():
        mine = ours.separate_analyses[name].ind.coord.to_numpy()
        other = np.asarray(theirs["separate.analyses"][name]["ind"]["coord"]).reshape(len(mine), -1)
        for axis in range(other.shape[1]):
            opposite = axis in free.unsigned and mine[:, axis] @ other[:, axis] < 0
            signs.append(-1 if opposite else 1)
            kept.append(axis not in free.undefined and not any(axis in run for run in free.tied))
    signs, blocks = np.array(signs), ({}, {})
    for name, table in theirs["partial.axes"].items():
        if name != "contrib":
            table = table.mul(signs, axis=0) * (signs if name == "cor.between" else 1)
        for block, part in zip(blocks, (ours.partial_axes[name], table), strict=True):
            block[name] = part.loc[kept, kept] if name == "cor.between" else part.loc[kept]
    return blocks


def all_differences(ours, theirs):
    """Each separate analysis has its own ties and null axes, which its partial axes share."""
    freedom = freedom_of(session.evaluate("res$global.pca", res=theirs))
    freedoms, found = {}, []
    for name, kind in zip(ours.call.name_group, ours.call.type, strict=True):
        alone = session.evaluate("res$separate.analyses[[name]]", res=theirs, name=name)
        if kind == "n" and ours.separate_analyses[name].excl:
            alone = session.evaluate(_EXCLUDED, res=alone)
        freedoms[name] = freedom_of(alone, f"res$call${'marge.col' if kind == 'n' else 'col.w'}")
        if ours.separate_analyses[name].call.ncp == 1:  # R then skips its rule for signs
            freedoms[name] = Freedom(unsigned=(0,))
        separate = differences(ours.separate_analyses[name], alone, freedoms[name])
        found += [f"$separate.analyses${name}{line}" for line in separate]
    plain = session.to_python(theirs)
    assert list(ours.separate_analyses) == list(plain["separate.analyses"])
    mine = {name: ours[name] for name in ours}
    mine["partial.axes"], plain["partial.axes"] = _settle_partial_axes(ours, plain, freedoms)
    for part in (mine, plain):  # as a row by axis, which a null axis is left out of
        part["inertia.ratio"] = part["inertia.ratio"].to_frame("ratio").T
    del mine["separate.analyses"], plain["separate.analyses"]
    return found + differences(mine, plain, freedom)


def centred(table, options):
    """R needs the columns of a "c" group centred to get the partial categories right."""
    kinds = pd.Series(np.repeat(options["type"], options["group"]), table.columns)
    aside = options["ind_sup"].numbers() if options.get("ind_sup") else []
    active = table.drop(index=table.index[np.array(aside, dtype=int) - 1])
    counts = active.loc[:, kinds == "f"]
    weights = fm.MFA(table, **options).call.row_w if counts.size else options.get("row_w")
    names = table.columns[kinds == "c"]
    return table.assign(**{n: table[n] - np.average(active[n], weights=weights) for n in names})


def assert_same_mfa(table, **options):
    ours, theirs = fm.MFA(table, **options), mended(table, **options)
    found = all_differences(ours, theirs)
    assert not found, "\n".join(found)
    return ours, theirs
