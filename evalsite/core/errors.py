"""The errors that users are meant to read."""


class InputError(ValueError):
    """Something that the user can put right. The message names the cause and is shown as it is."""


class Stop(InputError):
    """What all the remaining work would meet too, such as a wrong key. A job stops at once."""
