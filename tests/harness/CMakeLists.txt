hilt_add_test(harness-test
  SOURCES
    CaseTest.cpp
    ConversionTest.cpp
    CostsTest.cpp
    EntryFilesTest.cpp
    NpyTest.cpp
    OracleTest.cpp
    PackingTest.cpp
    ReportTest.cpp
    RunnerTest.cpp
    SamplesTest.cpp
    VerdictTest.cpp
  LINK HiltHarness)
