class Error(OSError):
    """A call that failed. `errno` is tact's code, and the text is its message."""

    def __str__(self) -> str:
        return self.strerror or super().__str__()


class ClosedError(Error):
    """The use of a connection or a rebinding that has been closed."""


class StaleFrameError(Error):
    """The use of a frame after the next update."""
