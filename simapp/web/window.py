"""The page in a window of its own."""

import logging
import os
import sys

import webview

from simapp.errors import SimappError


def show_window(address: str) -> None:
    """Call it on the main thread. It returns when the window is closed."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise SimappError("There is no screen to open a window on. Leave out --window.")
    logging.getLogger("pywebview").setLevel(logging.CRITICAL)  # it logs a traceback for each toolkit that it lacks
    webview.settings["ALLOW_DOWNLOADS"] = True
    webview.create_window("simapp", address, width=1360, height=880, min_size=(960, 600), text_select=True)
    try:
        webview.start()
    except webview.WebViewException as error:
        raise SimappError(f"Cannot open a window: {error}") from error
