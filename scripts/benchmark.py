#!/usr/bin/env python3
"""Time bayesgui beside other libraries, and print the ratios as Markdown tables."""

import argparse
import importlib
import os
from pathlib import Path

FOLDER = Path(__file__).parent / "benchmarks"


def main() -> None:
    topics = sorted(
        path.stem for path in FOLDER.glob("*.py") if "\ndef run(" in path.read_text("utf-8")
    )
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", help=f"any of {', '.join(topics)}; all by default")
    parser.add_argument("--networks", type=Path, help="a folder of BIF files")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="just these of the networks")
    parser.add_argument(
        "--peer-seconds", type=float, default=20, help="a peer's time limit for one round"
    )
    parser.add_argument("--peer-gb", type=float, default=6, help="a peer's memory limit")
    options = parser.parse_args()
    if unknown := [topic for topic in options.topics if topic not in topics]:
        parser.error(f"there is no topic {unknown[0]}; the topics are {', '.join(topics)}")
    if options.networks and not any(options.networks.glob("*.bif")):
        parser.error(f"there are no BIF files in {options.networks}")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the bayesgui command does
    for topic in options.topics or topics:
        print(f"\n## {topic}\n", flush=True)
        importlib.import_module(f"benchmarks.{topic}").run(options)


if __name__ == "__main__":
    main()
