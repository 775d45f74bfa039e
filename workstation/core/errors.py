"""The errors that are shown to the user. Anything else is a bug, and is raised as it is."""


class WorkstationError(Exception):
    """What happened, and what to do about it."""

    exit_status = 1

    def __init__(self, message: str, fix: str = "") -> None:
        super().__init__(f"{message} {fix}".strip())
        self.message = message
        self.fix = fix


class UsageError(WorkstationError):
    """The request itself is wrong, such as an empty question."""

    exit_status = 2


class SettingsError(WorkstationError):
    """A settings file or variable is wrong. The message names it."""


class ModelMissing(WorkstationError):
    """A model that is needed is not installed."""


class ModelFailed(WorkstationError):
    """The language model gave no usable reply, after its retry. The caller falls back to built-in logic."""


class ModelUnreachable(ModelFailed):
    """Its server does not answer, so further calls are pointless."""


class Cancelled(WorkstationError):
    """The work was stopped on request."""

    exit_status = 130
