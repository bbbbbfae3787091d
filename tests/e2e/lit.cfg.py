# ruff: noqa: F821
# mypy: disable-error-code="name-defined"
"""Adapts the configuration of tests/lit, which is loaded first, to whole runs of hilt."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

here = Path(__file__).parent
root = here.parents[1]

config.name = "hilt-e2e"
config.test_source_root = str(here)
config.test_exec_root = str(Path(config.hilt_build_dir) / "tests" / "e2e")

config.substitutions += [
    ("%{root}", shlex.quote(str(root))),
    ("%{build}", shlex.quote(config.hilt_build_dir)),
    ("%{cmake}", shlex.quote(config.cmake)),
    ("%{kernels}", shlex.quote(str(root / "configs" / "kernels"))),
    ("%{python}", shlex.quote(sys.executable)),
    ("%{exits}", shlex.join(["sh", str(here / "Inputs" / "exits.sh")])),
    ("%{npy}", shlex.join([sys.executable, str(here / "Inputs" / "write_npy.py")])),
    ("%{show}", shlex.join([sys.executable, str(here / "Inputs" / "show_npy.py")])),
]

if shutil.which("qemu-riscv32"):
    config.available_features.add("qemu")

# What Inputs/with_slurm.sh needs. Slurm's daemons do not run in a user namespace.
namespaces = "unshare --net --uts --pid --mount-proc --fork mount -t tmpfs slurm /run"
if subprocess.run(namespaces, shell=True, capture_output=True, check=False).returncode == 0:
    config.available_features.add("namespaces")

# A sanitizer reserves far more address space than this cap allows.
capped = ["prlimit", f"--as={2 << 30}", str(Path(config.hilt_build_dir) / "bin" / "hilt")]
config.substitutions.append(("%{capped}", shlex.join(capped)))
if subprocess.run([*capped, "--version"], capture_output=True, check=False).returncode == 0:
    config.available_features.add("memory-cap")
