"""The encoder process."""

import os

from simapp.remote import Report, serve


def create(report: Report) -> object:
    from simapp.encoders.models import Models

    return Models(report, int(os.environ.get("SIMAPP_THREADS") or 0) or None)


if __name__ == "__main__":
    serve(create)
