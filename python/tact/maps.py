from __future__ import annotations

import math
import os
from collections.abc import Mapping, Sequence

from . import _native
from ._calls import Handle, call, chained, listed, optional, own, query

Where = str | os.PathLike[str]


class Map(_native.Map, Handle):
    """Named actions and the controls bound to them: `Map({"Jump": "KEY_SPACE, PAD_SOUTH"})`."""

    _is_private = False

    def __init__(self, actions: Mapping[str, str | Sequence[str]] | None = None) -> None:
        if not isinstance(actions, Mapping | None):
            raise TypeError("a Map is made from a dict of actions; its load() reads a file")
        self._own(query("tact_map_create"))
        for action, bindings in (actions or {}).items():
            self.define(action, bindings)

    def _own(self, pointer: object) -> None:
        self._pointer = own(self, pointer, "tact_map_destroy")

    def copy(self) -> Map:
        copy = Map.__new__(Map)
        copy._own(query("tact_map_copy", self))
        return copy

    def _private_copy(self) -> Map:
        """For what makes commands, whose map the program must not be able to change."""
        copy = self.copy()
        copy._is_private = True
        return copy

    def __copy__(self) -> Map:
        return self.copy()

    def __contains__(self, action: str) -> bool:
        return self.slot(action) is not None

    def reset(self) -> None:
        query("tact_map_reset", self)

    def define(self, action: str, bindings: str | Sequence[str], **options: float | str) -> None:
        """Options have their keys in bindings files, as in `hold_ms=400` or `when="Aim"`."""
        text = bindings if isinstance(bindings, str) else ", ".join(bindings)
        # A copy goes first, so that an option that is refused leaves this map as it was.
        for map in [self.copy(), self] if options else [self]:
            call("tact_map_define", map, action, text)
            for key, value in options.items():
                map.set_option(action, key, value)

    def add_binding(self, action: str, binding: str) -> None:
        call("tact_map_add_binding", self, action, binding)

    def set_binding(self, action: str, index: int, binding: str | None) -> None:
        call("tact_map_set_binding", self, action, index, optional(binding))

    def clear_bindings(self, action: str) -> None:
        call("tact_map_clear_bindings", self, action)

    def reset_action(self, action: str, defaults: Map) -> None:
        call("tact_map_reset_action", self, action, defaults)

    def set_option(self, action: str, key: str, value: float | str) -> None:
        if isinstance(value, str):
            call("tact_map_set_option_text", self, action, key, value)
        else:
            call("tact_map_set_option", self, action, key, value)

    def clear_option(self, action: str, key: str) -> None:
        call("tact_map_clear_option", self, action, key)

    def option(self, action: str, key: str) -> float | None:
        value = query("tact_map_option", self, action, key)
        return None if math.isnan(value) else value

    def option_text(self, action: str, key: str) -> str | None:
        return query("tact_map_option_text", self, action, key)

    def actions(self) -> list[str]:
        return listed("tact_map_action", self)

    def bindings(self, action: str) -> list[str]:
        return listed("tact_map_binding", self, action)

    def conflicts(self, binding: str) -> list[str]:
        """The actions that a binding would also fire."""
        Map().add_binding("conflicts", binding)  # so that a misspelt one raises
        return chained("tact_map_conflict", self, binding)

    def slot(self, action: str) -> int | None:
        slot = query("tact_map_slot", self, action)
        return slot if slot >= 0 else None

    def relative(self, action: str) -> bool:
        return query("tact_map_relative", self, action)

    def load(self, path: Where) -> None:
        call("tact_map_load", self, os.fspath(path))

    def load_changes(self, where: Where, player: int = 0) -> None:
        if player:
            call("tact_map_load_player_changes", self, os.fspath(where), player)
        else:
            call("tact_map_load_changes", self, os.fspath(where))

    def save_changes(self, defaults: Map, where: Where, player: int = 0) -> None:
        if player:
            call("tact_map_save_player_changes", self, defaults, os.fspath(where), player)
        else:
            call("tact_map_save_changes", self, defaults, os.fspath(where))

    def warnings(self) -> list[str]:
        """Those of the last load or save."""
        return listed("tact_map_warning", self)

    @property
    def fingerprint(self) -> int:
        return query("tact_map_fingerprint", self)

    @property
    def stretch(self) -> bool:
        return query("tact_map_stretch", self)

    @stretch.setter
    def stretch(self, value: bool) -> None:
        query("tact_map_set_stretch", self, value)

    @property
    def press_times(self) -> bool:
        return query("tact_map_press_times", self)

    @press_times.setter
    def press_times(self, value: bool) -> None:
        query("tact_map_set_press_times", self, value)

    @property
    def axis_steps(self) -> int:
        return query("tact_map_axis_steps", self)

    @axis_steps.setter
    def axis_steps(self, value: int) -> None:
        call("tact_map_set_axis_steps", self, value)

    @property
    def omit_pointer(self) -> bool:
        return query("tact_map_omit_pointer", self)

    @omit_pointer.setter
    def omit_pointer(self, value: bool) -> None:
        query("tact_map_set_omit_pointer", self, value)

    @property
    def wide(self) -> bool:
        return query("tact_map_wide", self)

    @wide.setter
    def wide(self, value: bool) -> None:
        query("tact_map_set_wide", self, value)
