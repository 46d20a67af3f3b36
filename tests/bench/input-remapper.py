"""Has input-remapper 1.5 turn A into B on one node, as its service does for a preset."""
import sys
import time
from importlib import import_module
from typing import Any


def part(module: str, name: str) -> Any:
    return getattr(import_module("inputremapper." + module), name)


sys.argv[0] = "input-remapper-service"  # under any other name it makes no devices
preset = part("configs.preset", "Preset")()
preset.change(part("event_combination", "EventCombination")((1, 30, 1)), "keyboard", "KEY_B")
group = part("groups", "groups").find(path=sys.argv[1])
part("injection.global_uinputs", "global_uinputs").prepare_single("keyboard")
injector = part("injection.injector", "Injector")(group, preset)
injector.start()
while injector.get_state() != part("injection.injector", "RUNNING"):
    time.sleep(0.1)
print("injecting", flush=True)
injector.join()
