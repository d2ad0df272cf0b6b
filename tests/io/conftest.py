import pytest

from pyfactominer import read_table


@pytest.fixture
def read(tmp_path):
    """Save text or bytes to a file, and read it."""

    def save_and_read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return save_and_read
