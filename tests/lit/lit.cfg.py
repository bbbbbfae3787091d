# ruff: noqa: F821
# mypy: disable-error-code="name-defined, import-not-found, import-untyped"
"""Configures lit, which defines `config` before it runs this file."""

import os
from pathlib import Path

import lit.formats

build = Path(config.hilt_build_dir)

config.name = "hilt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(build / "tests" / "lit")

# hilt, hilt-opt, and LLVM's FileCheck, not and split-file, which conda keeps in libexec.
tools = Path(config.llvm_tools_dir)
folders = [build / "bin", tools, tools.parent / "libexec" / "llvm"]
config.environment["PATH"] = os.pathsep.join([*map(str, folders), config.environment["PATH"]])
config.environment["XDG_CACHE_HOME"] = str(build / "cache")
