"""The errors that are shown to users as one line, without a traceback."""


class UserError(Exception):
    """A wrong call or unusable input. The message names the cause and the fix."""


class UnreadableError(Exception):
    """One file cannot be used. The message is the reason, and the rest of the run goes on."""
