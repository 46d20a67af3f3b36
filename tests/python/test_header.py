"""The package follows the header."""
import re
import subprocess
import sys
from pathlib import Path

import tact

ROOT = Path(__file__).resolve().parents[2]

# These calls are covered by a more general one.
SERVED_BY = {
    "tact_command": "tact_wide_get",
    **{f"tact_command_{name}": "tact_wide_action"
       for name in ("held", "pressed", "released", "cancelled", "axis")},
    **{f"tact_command_{name}": f"tact_wide_{name}" for name in (
        "action", "press_time", "set_axis", "set_action", "equal", "predict", "encode", "decode",
        "vector")},
    **{f"tact_{name}": f"tact_{name}_wide"
       for name in ("queue_push", "queue_resync", "queue_pop", "history_add", "history_get")},
    "tact_packet_encode": "tact_packet_encode_wide",
    "tact_packet_decode": "tact_packet_decode_wide",
    "tact_pointer_blocked": "tact_context_pointer_blocked",
    "tact_listen": "tact_listen_with",
    "tact_reserve": "tact_reserve_with",
    "tact_map_options": "tact_map_option",
    "tact_map_set_options": "tact_map_set_option",
}


def test_every_public_call_has_a_counterpart() -> None:
    paths = [*ROOT.glob("include/tact/*.h"), ROOT / "include/tact-local.h"]
    headers = "".join(path.read_text() for path in paths)
    declared = set(re.findall(r"^[a-z].*?\b(tact_\w+)\(", headers, re.M))
    source = "".join(path.read_text() for path in (ROOT / "python/tact").glob("*.py"))
    used = set(re.findall(r'"(tact_\w+)"', re.sub(r'struct\(\s*"\w+"', "", source)))
    used |= set(re.findall(r"X\((tact_\w+)\)", (ROOT / "python/native/module.c").read_text()))
    assert len(declared) > 200
    assert {name for name in declared if SERVED_BY.get(name, name) not in used} == set()


def test_values_are_those_of_the_headers() -> None:
    command = [sys.executable, str(ROOT / "tools/make-python"), "values"]
    made = subprocess.check_output(command, text=True)
    assert made == (ROOT / "python/tact/values.py").read_text()


def test_package_has_the_version_of_the_library() -> None:
    assert f'\nversion = "{tact.version()}"\n' in (ROOT / "pyproject.toml").read_text()


def test_enums_have_the_values_that_the_compiler_gives() -> None:
    released = (ROOT / "tests/abi/released.txt").read_text()
    assert f"constant TACT_PAD_GYRO_ROLL = {tact.Control.PAD_GYRO_ROLL:d}\n" in released
    assert f"constant TACT_RECORD_BATTERY = {tact.RecordType.BATTERY:d}\n" in released
    assert tact.RecordType(99) == 99
