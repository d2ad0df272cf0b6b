"""The pictures of a CA."""

from typing import Any

from pyfactominer.plots.scree import screeplot


def plot_ca(res: Any, *arguments: Any, **options: Any) -> Any:
    """Draw the scree plot. The maps are not written yet."""
    if options.pop("choix", None) != "scree":
        raise NotImplementedError("Only choix='scree' is drawn so far.")
    return screeplot(res, **options)
