import tempfile
from pathlib import Path


def export(user):
    user.open("oil")
    user.select("Payoff")
    with tempfile.TemporaryDirectory() as folder:
        user.answer(Path(folder, "oil.html"))
        user.menu("File", "Export report…")


SHOTS = {"export": export}
