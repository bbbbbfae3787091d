add_executable(hilt
  Arguments.cpp
  CaseRunner.cpp
  CompileCommand.cpp
  Completion.cpp
  CompletionCommand.cpp
  DatabaseArguments.cpp
  DbCommand.cpp
  DoctorCommand.cpp
  ExecutorArguments.cpp
  FuzzCommand.cpp
  Options.cpp
  Output.cpp
  ParamsCommand.cpp
  ReplayCommand.cpp
  ReportCommand.cpp
  RunCommand.cpp
  SizeFifosCommand.cpp
  TargetCommand.cpp
  TestCommand.cpp
  TuneCommand.cpp
  TuneTaskCommand.cpp
  doctor/Finding.cpp
  doctor/StorageChecks.cpp
  doctor/ToolChecks.cpp
  main.cpp)
target_link_libraries(hilt PRIVATE CLI11::CLI11 HiltDb HiltHarness HiltTuner)
add_dependencies(hilt hilt_generated)

# CLI11 takes long to parse and longer to optimise, and nothing here needs speed.
target_precompile_headers(hilt PRIVATE ${PROJECT_SOURCE_DIR}/cmake/pch/llvm.h <CLI/CLI.hpp>)
target_compile_options(hilt PRIVATE -O0)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/hilt/completion)
foreach(shell bash fish zsh)
  configure_file(completion/hilt.${shell} ${PROJECT_BINARY_DIR}/share/hilt/completion COPYONLY)
endforeach()
