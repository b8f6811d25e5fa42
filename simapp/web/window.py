"""Show the page in a desktop window, in place of a browser tab."""

import logging
import os
import sys

import webview

from simapp.errors import SimappError

WINDOW_WIDTH = 1360
WINDOW_HEIGHT = 880
MIN_WINDOW_SIZE = (960, 600)
# On Linux, one of these is set wherever a window can open.
DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def show_window(address: str) -> None:
    """Open the app in a window, and return when the user closes it. Call this on the main thread."""
    if sys.platform == "linux" and not any(os.environ.get(name) for name in DISPLAY_VARIABLES):
        raise SimappError("There is no screen to open a window on. Leave out --window.")
    logging.getLogger("pywebview").setLevel(logging.CRITICAL)  # it logs a traceback for each toolkit that it lacks
    webview.settings["ALLOW_DOWNLOADS"] = True
    webview.create_window(
        "simapp", address, width=WINDOW_WIDTH, height=WINDOW_HEIGHT, min_size=MIN_WINDOW_SIZE, text_select=True
    )
    try:
        webview.start()
    except webview.WebViewException as error:
        raise SimappError(f"Cannot open a window: {error}") from error
