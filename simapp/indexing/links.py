"""Look for the library's symbolic links afresh, before a decision that must not leave one dangling."""

from simapp.catalog import Catalog
from simapp.fs.walk import WalkFindings, walk


def refresh_links(catalog: Catalog) -> None:
    """Record the links that were made since the last scan. This lists every folder, and reads no file."""
    folders = catalog.files.folders()
    roots = [folder.path for folder in folders]
    for folder in folders:
        if folder.online:
            layout = WalkFindings()
            for _ in walk(folder.path, roots, catalog.folder, layout=layout):
                pass  # only the layout is wanted
            catalog.files.links.replace(folder.id, folder.path, layout.links)
