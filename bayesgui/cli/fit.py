"""`bayesgui fit`: learn the tables of a given structure."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from bayesgui.cli.data_options import (
    data_argument,
    match_option,
    open_data,
    parse_matches,
    reading_options,
    smoothing_option,
)
from bayesgui.cli.shared import (
    json_option,
    model_argument,
    open_model,
    print_json,
    print_notices,
    progress_bar,
    save_model,
    seed_option,
)
from bayesgui.formats.data.reading import expecting
from bayesgui.formats.data.table import ReadOptions
from bayesgui.formats.sequences import read_sequences
from bayesgui.learning.fitting import Fit, fit_tables
from bayesgui.learning.sequences import SequenceFit, fit_sequences
from bayesgui.model.errors import Error


@click.command("fit")
@model_argument
@data_argument
@click.option("-o", "--output", type=click.Path(path_type=Path), help="The model file to write.")
@click.option(
    "--restarts", type=click.IntRange(1, 1000), default=4, help="Starts, if nodes are hidden."
)
@click.option("--by", metavar="COLUMN", help="Over time: the column that tells sequences apart.")
@click.option("--node", help="Over time: the node that a FASTA or plain file observes.")
@smoothing_option
@seed_option
@match_option
@reading_options
@json_option
def command(
    source: str,
    path: Path,
    output: Path | None,
    pairs: tuple[str, ...],
    as_json: bool,
    **given: Any,
) -> None:
    """Learn the tables of MODEL from DATA, with EM for missing cells and hidden nodes."""
    model = open_model(source)
    network = model.network
    settings: dict[str, Any] = {
        name: given.pop(name) or 0 for name in ("smoothing", "restarts", "seed")
    }
    by, node = given.pop("by"), given.pop("node")
    options = ReadOptions(**given)
    fit: Fit | SequenceFit
    if network.is_temporal:
        if pairs or options != ReadOptions():
            raise Error("--match and the options for reading apply to models without time arcs.")
        sequences, notices = read_sequences(path, network, by=by, node=node)
        print_notices(notices)
        with progress_bar("Fitting") as progress:
            fit = fit_sequences(network, sequences, progress=progress, **settings)
    else:
        if by or node:
            raise Error("--by and --node apply to models with time arcs.")
        data, matches = (
            open_data(path, expecting(network, options), output),
            parse_matches(network, pairs),
        )
        with progress_bar("Fitting") as progress:
            fit = fit_tables(network, data, matches, progress=progress, **settings)
    print_notices(fit.notices)
    if output:
        save_model(replace(model, network=fit.network), output)
    if as_json:
        print_json({"log_likelihood": fit.log_likelihood})
    else:
        click.echo(f"Log-likelihood of the data: {fit.log_likelihood:,.4f}")
