"""R code that applies a rotation found here, since FactoMineR has none."""

from pyfactominer.app.steps import WIDTH, literal
from pyfactominer.methods.rotate import Rotated
from pyfactominer.text.script_r import r_call

_TURNING = """\
k <- seq_len(ncol(turn))
old <- res$svd$vs[k]
new <- sqrt(drop(old^2 %*% turn^2))
scores <- t(t(turn / old) * new)
turned <- function(x, by, p = 2) {
  if (is.null(x)) return(x)
  at <- function(m) m[, k, drop = FALSE]
  xy <- at(x$coord) %*% by
  if (length(x$contrib)) {
    w <- at(x$contrib) %*% old^p /
      rowSums(at(x$coord)^2)
    x$contrib[, k] <-
      t(t(drop(w) * xy^2) / new^p)
  }
  if (length(x$cos2))
    x$cos2[, k] <- rowSums(at(x$cos2)) *
      xy^2 / rowSums(xy^2)
  for (n in c("cor", "v.test"))
    if (length(x[[n]]))
      x[[n]][, k] <- at(x[[n]]) %*% turn
  x$coord[, k] <- xy
  x$eta2 <- NULL
  x
}
res$eig[k, 1:2] <-
  res$eig[k, 1:2] * new^2 / old^2
res$eig[, 3] <- cumsum(res$eig[, 2])"""
_SHARED = {"ind": "scores", "ind.sup": "scores", "quanti.sup": "turn"}
_BLOCKS = {
    "PCA": {"var": "turn", "quali.sup": "scores"},
    "MCA": {"var": "turn", "quali.sup": "turn"},
    "FAMD": {"quanti.var": "turn", "quali.var": "scores, 4", "quali.sup": "scores"},
}


def rotation_in_r(rotated: Rotated, method: str) -> str:
    """The lines that turn R's `res` as `rotated` was. They drop the correlation ratios."""
    lines = [
        "# FactoMineR has no rotation. This is",
        "# the one that rotate() found.",
        f"turn <- {literal(rotated.rotation.to_numpy().round(12)).r}",
        "res$rotation <- turn",
    ]
    if getattr(rotated.call, "method", None) == "Burt":
        return "\n".join([*lines, "# It is not applied to a Burt table."])
    lines.append(_TURNING)
    for name, by in (_SHARED | _BLOCKS[method]).items():
        if name in rotated:
            lines.append(r_call(f"res${name} <- turned", f"res${name}", by, width=WIDTH))
    if method == "FAMD":
        lines.append("res$var <- NULL  # correlation ratios")
    return "\n".join(lines)
