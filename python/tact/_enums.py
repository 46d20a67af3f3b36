from enum import IntEnum


class OpenEnum(IntEnum):
    """An enum that also takes numbers that it has no name for, such as a newer libtact's."""

    @classmethod
    def _missing_(cls, value: object) -> "OpenEnum | None":
        if not isinstance(value, int):
            return None
        member = int.__new__(cls, value)
        member._name_ = f"UNNAMED_{value}"
        member._value_ = value
        return member
