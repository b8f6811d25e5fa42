"""The entry point of the training process."""

from simapp.jobs.remote import Report, serve


def create(report: Report) -> object:
    """Make the object that answers the calls of the app."""
    from simapp.training.fitting.trainer import Trainer

    return Trainer(report)


if __name__ == "__main__":
    serve(create)
