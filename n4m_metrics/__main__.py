"""The command ``n4m-metrics``, which scores files."""

import atexit
import gc
import os
import re
import sys
from collections.abc import Sequence
from contextlib import closing

from ._command import output, plots
from ._command.arguments import parse
from ._command.progress import Progress
from ._command.run import score_files
from ._files.database import Database

_MISTAKE = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def _in_one_line(error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError):
        extra = "plot" if error.name == "matplotlib" else "cli"
        return f"this needs {error.name}: pip install 'n4m-metrics[{extra}]'"
    # The library's advice names keywords, where the command has options.
    message = re.sub(r'\b(missing|average)="(\w+)"', r"--\1 \2", str(error) or type(error).__name__)
    message = message.replace(".ravel()", "--align position")
    return output.printable(" ".join(message.splitlines()))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, by default on `sys.argv`, and return its exit status."""
    if arguments is None:
        arguments = sys.argv[1:]
        atexit.register(gc.freeze)  # Python's last collections took a tenth of a small run
    with closing(Database()) as database:
        try:
            request = parse(arguments)
            figure = plots.prepare(request)
            with Progress(database.progress) as progress:
                report = score_files(database, request, progress)
            if figure is not None:
                plots.save(figure, request, report)
            output.write(report, request)
        except BrokenPipeError:
            # As after `| head`. Python would otherwise fail again when it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _PIPE_CLOSED
        except KeyboardInterrupt:
            return _INTERRUPTED
        except Exception as error:  # the libraries that read files each have their own kinds
            print(f"n4m-metrics: {database.with_real_paths(_in_one_line(error))}", file=sys.stderr)
            return _MISTAKE
    return 0


if __name__ == "__main__":
    sys.exit(main())
