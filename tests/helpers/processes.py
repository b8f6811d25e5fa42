"""Run simapp in a process of its own, to stop it midway."""

import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import partial

import psutil


@contextmanager
def started(*arguments):
    command = [sys.executable, *map(str, arguments)]
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it
    pipe = subprocess.PIPE
    with psutil.Popen(command, stdout=pipe, stderr=pipe, text=True, preexec_fn=hear_ctrl_c) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()
