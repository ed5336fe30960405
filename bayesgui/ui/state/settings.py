"""What is remembered between runs."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

MOST_RECENT = 8


def settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "bayesgui", "bayesgui")


def recent_files() -> list[Path]:
    stored = settings().value("recent", [], list)
    return [Path(path) for path in stored] if isinstance(stored, list) else []


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    settings().setValue("recent", [str(each) for each in paths][:MOST_RECENT])


def last_folder() -> Path:
    return Path(str(settings().value("folder", str(Path.cwd()))))


def remember_folder(folder: Path) -> None:
    settings().setValue("folder", str(folder.absolute()))


def recovery_folder() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(data, "bayesgui", "recovery")
