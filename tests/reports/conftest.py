import pytest

from pyfactominer.reports import pictures


@pytest.fixture
def undrawn(monkeypatch):
    """Skips the drawing, which is most of the time, where only the words matter."""
    monkeypatch.setattr(pictures, "_picture", lambda _, title, *__: (title, b""))
