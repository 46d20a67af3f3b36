import errno


class Error(OSError):
    """A call that failed. `errno` is tact's code, and the text is its message."""

    def __str__(self) -> str:
        return self.strerror or super().__str__()


class ClosedError(Error):
    """The use of a connection or a rebinding that has been closed."""

    def __init__(self, what: str) -> None:
        super().__init__(errno.EBADF, f"the {what} is closed")


class StaleFrameError(Error):
    """The use of a frame after the next update."""

    def __init__(self) -> None:
        super().__init__(
            errno.ESTALE, "this frame ended with the next update; keep frame.retain() instead")
