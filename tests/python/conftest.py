from collections.abc import Iterator
from dataclasses import dataclass

import pytest

import tact


@dataclass
class Game:
    input: tact.LocalConnection
    map: tact.Map
    player: tact.Context
    keyboard: tact.VirtualDevice


@pytest.fixture
def game() -> Iterator[Game]:
    map = tact.Map({"Jump": "KEY_SPACE, PAD_SOUTH", "Run": "KEY_D, -KEY_A, PAD_LEFT_X"})
    with tact.LocalConnection() as input:
        keyboard = input.virtual_add(tact.DeviceKind.KEYBOARD)
        player = input.attach(map)
        input.update()
        yield Game(input, map, player, keyboard)
