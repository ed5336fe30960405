import os
import subprocess
import sys

import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")


def test_a_mistyped_command_gets_a_near_match(run):
    assert run("quer", "asia") == (
        1,
        "",
        "Error: There is no command “quer”. Did you mean “query”?\n",
    )


def test_the_editor_does_not_open_on_a_missing_file(run, tmp_path):
    (tmp_path / "asia.bif").touch()
    status, _, errors = run(tmp_path / "asai.bif")
    assert status == 1
    assert "no such file. Did you mean “asia.bif”?" in errors


@linux_only
@pytest.mark.parametrize("chosen", [{}, {"QT_QPA_PLATFORM": "none-such"}])
def test_without_a_display_it_says_so_and_does_not_abort(chosen):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    variables = {name: value for name, value in os.environ.items() if name not in unset} | chosen
    command = [sys.executable, "-m", "bayesgui"]
    ended = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 1
    assert ended.stderr.startswith("Error: ")
