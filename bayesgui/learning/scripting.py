"""Learning for scripts: paths in place of tables, and warnings in place of returned notices."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from bayesgui.formats.data import reading
from bayesgui.formats.data.table import Data, ReadOptions
from bayesgui.formats.models import warn_of as warn
from bayesgui.learning.cases import Matches
from bayesgui.learning.classifying import Predictions, classify_rows
from bayesgui.learning.fitting import Fit, fit_tables
from bayesgui.learning.naive_bayes import Settings, learn_classifier
from bayesgui.model.network import Network, require_network
from bayesgui.model.snapshot import Model

Source = Data | str | os.PathLike[str]


def read_data(path: str | os.PathLike[str], **options: Any) -> Data:
    """A table of data. The options are the fields of `ReadOptions`."""
    return _data(path, ReadOptions(**options))


def learn(data: Source, target: str, **settings: Any) -> Model:
    """A naive Bayes classifier. The settings are the fields of `Settings`."""
    table = _data(data, for_class(ReadOptions(), target))
    model, notices = learn_classifier(table, target, Settings(**settings))
    warn(notices)
    return model


def fit(network: Network, data: Source, matches: Matches | None = None, **options: Any) -> Fit:
    """The network with tables learned from the data. Options: smoothing, restarts and seed."""
    require_network(network)
    result = fit_tables(network, _cases(data, network, matches), matches, **options)
    warn(result.notices)
    return result


def classify(
    network: Network, data: Source, target: str, matches: Matches | None = None
) -> Predictions:
    """The probability of each state of `target` in each row."""
    require_network(network)
    result = classify_rows(network, _cases(data, network, matches), target, matches)
    warn(result.notices)
    return result


def for_class(options: ReadOptions, target: str) -> ReadOptions:
    """The options, knowing that the class and each column with a role are in the header."""
    return replace(options, names={*options.names, *options.roles, target})


def _cases(source: Source, network: Network, matches: Matches | None) -> Data:
    return _data(source, reading.expecting(network, columns=(matches or {}).values()))


def _data(source: Source, options: ReadOptions) -> Data:
    if isinstance(source, Data):
        return source
    data = reading.read_data(Path(source), options)
    warn(data.notices)
    return data
