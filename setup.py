"""What pyproject.toml cannot say: the extension, and cffi's declarations from the C headers."""
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_py import build_py


class BuildWithDeclarations(build_py):
    def run(self) -> None:
        folder = Path("python" if getattr(self, "editable_mode", False) else self.build_lib, "tact")
        folder.mkdir(parents=True, exist_ok=True)
        made = subprocess.check_output([sys.executable, "tools/make-python", "declarations"])
        (folder / "declarations.txt").write_bytes(made)
        super().run()


sources = [str(path) for path in sorted(Path("python/native").glob("*.c"))]
setup(cmdclass={"build_py": BuildWithDeclarations},
      ext_modules=[Extension("tact._native", sources, include_dirs=[".", "include"])])
