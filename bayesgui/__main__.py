import sys

from bayesgui.cli.main import main

sys.exit(main())
