"""Records what a FactoMineR function asks R's base graphics to draw."""

import numpy as np
import pandas as pd

from pyfactominer.r.live import session

WATCH = """
pages <- list()
add <- function(kind, rows) {
    last <- length(pages)
    pages[[last]][[kind]] <<- rbind(pages[[last]][[kind]], rows)
}
turn <- function(f) function(...) {pages[[length(pages) + 1]] <<- list(page = 1); f(...)}
spots <- function(x, y) matrix(c(unlist(x), unlist(y)), ncol = 2)
watched <- get(name, asNamespace("FactoMineR"))
environment(watched) <- list2env(parent = asNamespace("FactoMineR"), list(
    dev.new = function(...) NULL, plot = turn(graphics::plot), image = turn(graphics::image),
    points = function(x, y = NULL, ...) add("points", spots(x, y)),
    lines = function(x, y = NULL, ...) add("lines", spots(x, y)),
    arrows = function(x0, y0, x1, y1, ...) add("arrows", spots(x1, y1)),
    contour = function(x, y, z, levels, ...) add("contour", do.call(rbind, lapply(
        contourLines(x, y, z, levels = levels), function(l) unname(cbind(l$level, l$x, l$y))))),
    text = function(x, y = NULL, labels, ...) {
        add("text", spots(x, y)); add("labels", cbind(as.character(labels)))}))
names(options) <- chartr("_", ".", names(options))
do.call(watched, c(list(x), options))
pages
"""


def drawn_by(name, x, **options):
    """For each picture, its points, lines, arrows' tips and contours, and its texts by label."""
    pages = session.run(WATCH, name=name, x=x, options=options)
    for page in pages:
        if "text" in page:
            page["text"] = pd.DataFrame(page["text"], np.ravel(page["labels"]))
    return pages
