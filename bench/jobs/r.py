"""Running R as a contestant. Starting it and moving the data are not timed."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np


def start_r(package: str, X: np.ndarray, *, run: str, result: str, setup: str = ""):
    """The `run` and `read` of R code that sees the rows as the matrix x.

    `result` gives numbers from `fit`, which is the value of `run`.
    """
    with tempfile.NamedTemporaryFile() as file:
        X.T.astype(np.float64).tofile(file.name)
        command = ["Rscript", Path(__file__).with_name("serve.R"), package, file.name, *X.shape]
        command = [str(word) for word in (*command, setup or "NULL", run, result)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        r = subprocess.Popen(command, text=True, bufsize=1, **pipes)
        if r.stdout.readline() != "ready\n":
            raise ModuleNotFoundError(f"R has no package {package}")

    def ask(request):
        print(request, file=r.stdin)
        if not (reply := r.stdout.readline()):
            raise RuntimeError(f"R ended with status {r.wait()}")
        return reply

    return ask, lambda _: np.array(ask("result").split(), float)
