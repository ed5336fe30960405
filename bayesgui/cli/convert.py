"""`bayesgui convert`: a model in another format."""

from pathlib import Path

import click

from bayesgui.cli.shared import open_model, print_notices, progress_bar
from bayesgui.formats.catalogue import format_to_write
from bayesgui.formats.models import WouldLose, write_model
from bayesgui.model.errors import FileError


@click.command()
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT", type=click.Path(path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace OUT even if it holds more than is kept.")
def command(source: str, target: Path, overwrite: bool) -> None:
    """Save a model in the format of OUT's extension.

    The formats are .bayesnet, .bif, .xmlbif, .xdsl, .net, .dne and .uai. Whatever had to be
    repaired, renamed or left out is listed.
    """
    format_to_write(target)  # a mistyped extension should not wait for a large model to open
    model = open_model(source)
    try:
        with progress_bar("Saving") as progress:
            notices = write_model(model, target, progress, overwrite=overwrite)
    except WouldLose as error:
        raise FileError(target, f"{error.cause} To replace it, add --overwrite.") from error
    print_notices(notices)
