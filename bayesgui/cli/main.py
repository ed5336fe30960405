"""The entry point: the editor, or a command."""

import io
import os
import sys
from collections.abc import Sequence

from bayesgui.model.errors import Error


def main(arguments: Sequence[str] | None = None) -> int:
    # With every core busy, the threads of BLAS wait on each other and make a click slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # redirected on Windows, it cannot hold the bars
    try:
        return _run(sys.argv[1:] if arguments is None else arguments)
    except Error as error:
        print(f"Error: {error}", file=sys.stderr)
    except MemoryError:
        print("Error: This machine does not have enough memory for that.", file=sys.stderr)
    return 1


def _run(arguments: Sequence[str]) -> int:
    if arguments:
        from bayesgui.cli.commands import run

        return run(arguments)
    from bayesgui.ui.launch import launch

    launch(None)
    return 0
