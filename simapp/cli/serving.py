"""Commands that open the app."""

import signal
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from simapp.cli.options import Catalog, open_library
from simapp.cli.output import following, remark, say
from simapp.settings import catalog_folder

Port = Annotated[int | None, typer.Option(min=0, max=65535, help="Else the port that this catalog used last.")]
Host = Annotated[str, typer.Option(help="The address to listen on. Others on the network need the printed link.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]
LOOPBACK = "127.0.0.1"


def open_app(
    folders: Annotated[list[str] | None, typer.Argument(help="Folders to add to the library.")] = None,
    port: Port = None,
    host: Host = LOOPBACK,
    no_browser: NoBrowser = False,
    catalog: Catalog = None,
) -> None:
    """Open the app and scan in the background. This is what plain `simapp` does."""
    from simapp.library.background import Background

    with open_library(catalog) as library:
        for folder in [library.folders.checked(typed) for typed in folders or []]:
            library.folders.add(folder)
        from simapp.web.server import Server

        background = Background(library)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that uploads are removed then too
        with Server(library, background, host, port) as server:
            say(f"simapp is at {server.address}")
            remark("Press Ctrl-C to stop.")
            if not no_browser:
                webbrowser.open(server.address)
            background.scan(folder.path for folder in library.folders.all())
            with following(lambda: background.progress):
                server.wait()


def demo(port: Port = None, no_browser: NoBrowser = False, catalog: Catalog = None) -> None:
    """Open the app on a small sample library, apart from your own."""
    from simapp.library.demo import make_demo_library

    home: Path = catalog_folder(catalog) / "demo"
    open_app([str(make_demo_library(home / "Sample photos"))], port, LOOPBACK, no_browser, home / "catalog")
