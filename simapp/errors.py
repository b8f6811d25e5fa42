"""The exceptions that simapp raises for failures that a user can mend. Their messages are written for the user."""


class SimappError(Exception):
    """The base of all of them: something could not be done. The message fits on one line."""


class UsageError(SimappError):
    """The request makes no sense as given."""


class NotFound(SimappError):
    """The id names nothing that the catalog knows."""


class Unreadable(SimappError):
    """A file cannot be read as a picture."""


class ModelsUnavailable(SimappError):
    """The encoders cannot run. The pixel level still works."""


class Cancelled(SimappError):
    """The user stopped the job. What it had finished is stored."""
