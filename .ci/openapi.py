"""Write the OpenAPI document of all the routes under /api: `openapi.py OUT.json`.

The types that the page's scripts are checked against are generated from it. No catalog is opened.
"""

import argparse
import json
from pathlib import Path

from simapp.web.app import create_api

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the JSON file to write")
    out = parser.parse_args().out
    out.write_text(json.dumps(create_api().openapi(), indent=2) + "\n", encoding="utf-8")
