from ._calls import call, create, filled, optional, query, struct
from .connection import Connection
from .values import Channel, ForceChange, Light, LocalFlags, Rumble, Vector


class LocalConnection(Connection):
    """tact with no daemon, for a window or a test. You feed its devices and move its clock."""

    def __init__(self, layout: str | None = None, variant: str | None = None, *,
                 flags: LocalFlags = LocalFlags(0)) -> None:
        texts = {"layout": optional(layout), "variant": optional(variant)}
        super().__init__(
            create("tact_local_create", struct("tact_local_options", **texts, flags=flags)))

    def advance(self, elapsed_us: int) -> None:
        call("tact_local_advance", self, elapsed_us)

    def advance_to(self, time_us: int) -> None:
        call("tact_local_advance_to", self, time_us)

    def next_warp(self) -> Vector | None:
        return filled("tact_local_next_warp", "tact_vector", self)

    def next_rumble(self) -> Rumble | None:
        return filled("tact_local_next_rumble", "tact_rumble", self)

    def next_light(self) -> Light | None:
        return filled("tact_local_next_light", "tact_light", self)

    def next_force(self) -> ForceChange | None:
        return filled("tact_local_next_force", "tact_force_change", self)

    @property
    def captures(self) -> Channel:
        return Channel(query("tact_local_captures", self))

    @property
    def wants_sensors(self) -> bool:
        return query("tact_local_wants_sensors", self)
