add_executable(hilt
  Arguments.cpp
  CaseRunner.cpp
  CompileCommand.cpp
  DbCommand.cpp
  Executor.cpp
  FuzzCommand.cpp
  Output.cpp
  ParamsCommand.cpp
  ReplayCommand.cpp
  ReportCommand.cpp
  RunCommand.cpp
  SizeFifosCommand.cpp
  TargetCommand.cpp
  TestCommand.cpp
  TuneCommand.cpp
  main.cpp)
target_link_libraries(hilt PRIVATE CLI11::CLI11 HiltDb HiltHarness HiltTuner)
add_dependencies(hilt hilt_generated)

# CLI11 takes long to parse and longer to optimise, and nothing here needs speed.
target_precompile_headers(hilt PRIVATE ${PROJECT_SOURCE_DIR}/cmake/pch/llvm.h <CLI/CLI.hpp>)
target_compile_options(hilt PRIVATE -O0)
