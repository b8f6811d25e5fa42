"""The encoder process."""

from simapp.remote import Report, serve


def create(report: Report) -> object:
    from simapp.encoders.models import Models

    return Models(report)


if __name__ == "__main__":
    serve(create)
