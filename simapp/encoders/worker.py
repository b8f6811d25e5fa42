"""The encoder process."""

import os

from simapp.jobs.remote import Report, serve


def create(report: Report) -> object:
    from simapp.encoders.networks import Models

    return Models(report, int(os.environ.get("SIMAPP_THREADS") or 0) or None)


if __name__ == "__main__":
    serve(create)
