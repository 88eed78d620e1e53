"""The DuckDB that parses, joins and counts. Only SQL written in this package reaches it: paths
are bound as values, and columns are renamed by position."""

import glob
import itertools
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Row = tuple[Any, ...]


@contextmanager
def _interruptible() -> Iterator[None]:
    """DuckDB turns Ctrl-C into a plain RuntimeError."""
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


class Database:
    """It starts on first use, so that arrays and images are scored without it."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="n4m-metrics-")
        self._numbers = itertools.count()
        self._linked: dict[str, Path] = {}

    @cached_property
    def connection(self) -> "DuckDBPyConnection":
        import duckdb

        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "enable_external_file_cache": False,
            "temp_directory": str(self.new_path()),
        }
        connection = duckdb.connect(config=settings)
        # The bar would go to stdout. Its figure is still wanted, for `progress`.
        connection.execute("SET enable_progress_bar_print = false; SET enable_progress_bar = true")
        return connection

    @property
    def _is_started(self) -> bool:
        return "connection" in vars(self)

    def close(self) -> None:
        if self._is_started:
            self.connection.close()
        self._scratch.cleanup()

    def progress(self) -> float:
        """The percentage of the running query that is done; negative if that is not known."""
        return float(self.connection.query_progress()) if self._is_started else -1

    def new_name(self) -> str:
        return f"t{next(self._numbers)}"

    def new_path(self) -> Path:
        """Whatever is put there is deleted on closing."""
        return Path(self._scratch.name) / f"{self.new_name()}.tmp"

    def rows(self, sql: str, *values: object) -> list[Row]:
        with _interruptible():
            return list(self.connection.execute(sql, values).fetchall())

    def row(self, sql: str, *values: object) -> Row:
        return self.rows(sql, *values)[0]

    def arrays(self, sql: str) -> dict[str, NDArray[Any]]:
        """Nulls are masked."""
        with _interruptible():
            return dict(self.connection.execute(sql).fetchnumpy())

    def register(self, columns: Mapping[str, NDArray[Any]]) -> str:
        name = self.new_name()
        self.connection.register(name, dict(columns))
        return name

    def file(self, path: Path, pattern: str = "") -> str:
        """SQL for the path of this one file, or of those below this folder that fit a pattern.

        DuckDB takes every path for a pattern or a URL, and cannot escape all that POSIX allows in
        a name. So there it gets a link with a plain name.
        """
        plain = path.absolute()
        if os.name == "posix":
            plain = self.new_path()
            plain.symlink_to(path.absolute())
            self._linked[str(plain)] = path
        name = self.new_name()
        self.rows(f"SET VARIABLE {name} = ?", glob.escape(str(plain)) + pattern)
        return f"getvariable('{name}')"

    def with_real_paths(self, message: str) -> str:
        for link, path in self._linked.items():
            message = message.replace(link, str(path))
        return message
