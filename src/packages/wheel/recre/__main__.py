"""Starts the command that this wheel installed, which need not be on the PATH.

Jupyter starts the kernel in this way, since it replaces `python` by its own interpreter.
"""

import importlib.metadata
import os
import signal
import subprocess
import sys


def command() -> str:
    for file in importlib.metadata.files("recre") or []:
        if file.name in ("recre", "recre.exe"):
            return os.path.abspath(file.locate())
    sys.exit("the `recre` command is missing from its package; install the wheel again")


def main() -> None:
    arguments = [command(), *sys.argv[1:]]
    if sys.platform == "win32":
        # A process cannot become another there. Ctrl-C reaches both, and is the command's to answer.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(arguments))
    os.execv(arguments[0], arguments)


if __name__ == "__main__":
    main()
