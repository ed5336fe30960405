"""Run the tests, setting everything up first. Arguments go to pytest."""

import subprocess
import sys

from environment import ROOT, prepare, provide_qt_libraries

if __name__ == "__main__":
    python = prepare("test")
    provide_qt_libraries(for_x11=False)
    sys.exit(subprocess.call([python, "-m", "pytest", *sys.argv[1:]], cwd=ROOT))
