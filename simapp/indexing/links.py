"""Look for the library's symbolic links afresh, before a decision that must not leave one dangling."""

from collections import deque

from simapp.catalog import Catalog
from simapp.fs.walk import Layout, walk


def refresh_links(catalog: Catalog) -> None:
    """Record the links that were made since the last scan. This lists every folder, and reads no file."""
    folders = catalog.files.folders()
    for folder in folders:
        if folder.online:
            layout = Layout()
            deque(walk(folder.path, [other.path for other in folders], catalog.folder, layout=layout), maxlen=0)
            catalog.files.links.replace(folder.id, folder.path, layout.links)
