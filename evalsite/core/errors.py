"""The errors that users are meant to read."""


class InputError(ValueError):
    """Something that the user can put right. The message names the cause and is shown as it is."""

    def __str__(self) -> str:
        """It may quote input with half of a surrogate pair, which no page or log could encode."""
        return super().__str__().encode(errors="backslashreplace").decode()


class Stop(InputError):
    """What all the remaining work would meet too, such as a wrong key. A job stops at once."""
