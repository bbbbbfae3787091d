hilt_add_test(harness-test
  SOURCES
    CaseTest.cpp
    NpyTest.cpp
    OracleTest.cpp
    ReportTest.cpp
    RunnerTest.cpp
    SamplesTest.cpp
    VerdictTest.cpp
  LINK HiltHarness)
