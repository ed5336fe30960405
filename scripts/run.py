"""Open the editor, or run a command, setting everything up first. Arguments go to `bayesgui`."""

import os
import subprocess
import sys

from environment import prepare, provide_qt_libraries

if __name__ == "__main__":
    python = prepare()
    # A command comes with further arguments, and must work where Qt cannot.
    if len(sys.argv) <= 2 and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        provide_qt_libraries(for_x11=not os.environ.get("WAYLAND_DISPLAY"))
    try:
        sys.exit(subprocess.call([python, "-P", "-m", "bayesgui", *sys.argv[1:]]))
    except KeyboardInterrupt:
        sys.exit(130)
