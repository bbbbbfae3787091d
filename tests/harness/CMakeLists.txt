hilt_add_test(harness-test
  SOURCES CaseTest.cpp NpyTest.cpp ReportTest.cpp VerdictTest.cpp
  LINK HiltHarness)
