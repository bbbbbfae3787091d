add_subdirectory(reference)
add_subdirectory(sim)

# Files and results: all that needs neither the compiler nor a model.
hilt_add_library(HiltHarnessData
  SOURCES
    Bottleneck.cpp
    Case.cpp
    CaseOptions.cpp
    Compare.cpp
    Costs.cpp
    Elements.cpp
    Entries.cpp
    EntryList.cpp
    Frostt.cpp
    MatrixMarket.cpp
    Metrics.cpp
    Npy.cpp
    RandomInputs.cpp
    Report.cpp
    RunKey.cpp
    RunResult.cpp
    Samples.cpp
    Spread.cpp
    TargetScaffold.cpp
    TensorFile.cpp
    TestReport.cpp
    TextLines.cpp
    Version.cpp
  LINK HiltSupport HiltTarget)
set_source_files_properties(Version.cpp
  PROPERTIES COMPILE_DEFINITIONS HILT_VERSION="${PROJECT_VERSION}")
target_link_options(HiltHarnessData INTERFACE LINKER:--build-id)

hilt_add_library(HiltHarness
  SOURCES
    CheckProgram.cpp
    DataSets.cpp
    KernelSource.cpp
    LastWriters.cpp
    Oracle.cpp
    OutputFolder.cpp
    Ports.cpp
    Runner.cpp
    Suite.cpp
    Testbed.cpp
    Verdict.cpp
    Workload.cpp
  LINK HiltDriver HiltHarnessData HiltOnnx HiltQuantize HiltReference HiltSim HiltTarget)
