"""The encoder process. It answers pickled calls on its standard streams, and ends when they close."""

import os
import pickle
import queue
import signal
import sys
import threading
from typing import Any

from simapp.encoders.backbones import Backbone
from simapp.encoders.weights import weights_file
from simapp.errors import ModelsUnavailable


def listen(calls: queue.Queue[Any]) -> None:
    """On its own thread, so that the process ends with its parent even in the middle of a download."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the replies
    sending = threading.Lock()

    def reply(kind: str, value: object) -> None:
        with sending:
            pickle.dump((kind, value), replies)
            replies.flush()

    def find_weights(backbone: Backbone) -> str:
        return weights_file(backbone, lambda done, total: reply("download", (backbone.title, done, total)))

    # On Windows, loading a library can hang while another thread waits on standard input: import first.
    from simapp.encoders.models import Models

    calls: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=listen, args=(calls,), daemon=True).start()
    models = Models(find_weights)
    while True:
        method, arguments = calls.get()
        try:
            reply("result", getattr(models, method)(*arguments))
        except ModelsUnavailable as error:
            reply("error", str(error))
        except Exception as error:
            reply("error", f"The models failed: {' '.join(str(error).split())[:300]}")


if __name__ == "__main__":
    serve()
