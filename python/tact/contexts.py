from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import _native
from ._calls import Handle, call, create, failure, floats, query, struct, to_python
from ._library import new
from ._session import Session
from .maps import Map
from .values import ContextState, Prompt, PromptFlags


class Context(_native.Context, Handle):
    """A map attached to a connection for one player. It lasts until it is detached."""

    _locks = ()

    def __init__(self, session: Session, id: int, map: Map) -> None:
        self.id = id
        self._session, self._origin = session, session._origin
        self._pointer = new("tact_context *", [id])[0]
        self._maps = {}
        self._keep(map)

    def _keep(self, map: Map) -> None:
        copy = map._private_copy()
        self._map = self._maps[copy.fingerprint] = copy

    def detach(self) -> None:
        if not self._session.closed:
            query("tact_detach", self._session, self)

    def __enter__(self) -> Context:
        return self

    def __exit__(self, *_: Any) -> None:
        self.detach()

    def remap(self, map: Map) -> None:
        call("tact_remap", self._session, self, map)
        self._keep(map)

    def switch(self, on: bool) -> None:
        call("tact_switch_context", self._session, self, on)

    @property
    def state(self) -> ContextState:
        return ContextState(query("tact_context_state", self._session, self))

    def check(self) -> None:
        """Raises an Error with the reason if the context has been refused."""
        if self.state == ContextState.REFUSED:
            raise failure()

    def action_id(self, action: str) -> int:
        """An id for a frame's id_* queries."""
        return create("tact_action_id", self._session, self, action)

    def set_view(self, quaternion: Sequence[float]) -> None:
        call("tact_set_view", self._session, self, floats(quaternion, 4))

    def prompt(self, action: str, flags: PromptFlags = PromptFlags(0)) -> Prompt | None:
        """The action's binding on the player's device, or None if it has none there."""
        prompt = struct("tact_prompt")
        found = call("tact_action_prompt", self._session, self, self._map, action, flags, prompt)
        return to_python(prompt) if found else None


def or_whole_game(context: Context | None) -> Any:
    return new("tact_context *")[0] if context is None else context
