"""Runs a function in a new interpreter, for what is decided once in a process."""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

_MAIN = """
import pathlib, pickle, sys
letter = pathlib.Path(sys.argv[1])
function = pickle.loads(letter.read_bytes())
letter.write_bytes(pickle.dumps(function()))
"""


def run_python(code, *arguments, **environment):
    """What the code prints. It can import what the tests can."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | environment
    command = [sys.executable, "-X", "faulthandler", "-c", code, *arguments]
    child = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=500)
    assert child.returncode == 0, child.stderr
    return child.stdout


def in_child(function, **environment):
    """What a module-level function returns."""
    with tempfile.TemporaryDirectory() as folder:
        letter = Path(folder, "letter")
        letter.write_bytes(pickle.dumps(function))
        run_python(_MAIN, str(letter), **environment)
        return pickle.loads(letter.read_bytes())
