# All that building, running and testing hilt needs, for those without root:
#   micromamba create -f environment.yml && micromamba activate hilt && ./dev demo
name: hilt
channels:
  - conda-forge
  - nodefaults
dependencies:
  # LLVM and MLIR. clang also builds the Verilator models, while hilt runs.
  - clangxx=22.1
  - compiler-rt=22.1
  - lld=22.1
  - llvm-tools=22.1
  - llvmdev=22.1
  - mlir=22.1
  # Building
  - ccache
  - cmake>=3.25
  - ninja
  # Libraries
  - cli11
  - libonnx
  - libprotobuf
  - libsqlite
  - tomlplusplus
  # Models and their waves
  - lz4-c
  - verilator>=5.006
  - zlib
  # Tests and linters
  - clang-format=22.1
  - clang-tools=22.1
  - git
  - gmock
  - gtest
  - gtkwave
  - lit
  - python>=3.11
  - shellcheck
