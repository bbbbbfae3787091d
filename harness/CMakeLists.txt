add_subdirectory(reference)
add_subdirectory(sim)

# Files and results: all that needs neither the compiler nor a model.
hilt_add_library(HiltHarnessData
  SOURCES
    TargetScaffold.cpp
    Version.cpp
    cases/Case.cpp
    cases/CaseOptions.cpp
    results/Bottleneck.cpp
    results/Costs.cpp
    results/Report.cpp
    results/RunKey.cpp
    results/RunResult.cpp
    results/TestReport.cpp
    tensors/Conversion.cpp
    tensors/Elements.cpp
    tensors/Entries.cpp
    tensors/EntryList.cpp
    tensors/Frostt.cpp
    tensors/MatrixMarket.cpp
    tensors/Npy.cpp
    tensors/NpyHeader.cpp
    tensors/RandomInputs.cpp
    tensors/Samples.cpp
    tensors/TensorFile.cpp
    tensors/TextLines.cpp
    verdict/Compare.cpp
    verdict/Metrics.cpp
    verdict/Spread.cpp
  LINK HiltSupport HiltTarget)
set_source_files_properties(Version.cpp
  PROPERTIES COMPILE_DEFINITIONS HILT_VERSION="${PROJECT_VERSION}")
target_link_options(HiltHarnessData INTERFACE LINKER:--build-id)

hilt_add_library(HiltHarness
  SOURCES
    CheckProgram.cpp
    Runner.cpp
    Testbed.cpp
    cases/DataSets.cpp
    cases/KernelSource.cpp
    cases/OutputFolder.cpp
    cases/Ports.cpp
    cases/Suite.cpp
    cases/Workload.cpp
    verdict/LastWriters.cpp
    verdict/Oracle.cpp
    verdict/Referee.cpp
    verdict/Verdict.cpp
  LINK HiltDriver HiltHarnessData HiltOnnx HiltQuantize HiltReference HiltSim HiltTarget)
