"""Results that are shown by their R printout."""

from pyfactominer.text.printout import Printout


class Printable:
    """Gives R's text to `print` and the console, and tables to a notebook."""

    def _printout(self) -> Printout:
        raise NotImplementedError

    def __repr__(self) -> str:
        return str(self._printout())

    def _repr_html_(self) -> str:
        return self._printout()._repr_html_()
