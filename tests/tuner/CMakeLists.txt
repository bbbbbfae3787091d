hilt_add_test(tuner-test
  SOURCES
    BudgetTest.cpp
    ConfirmationTest.cpp
    FifoSizingTest.cpp
    FuzzTest.cpp
    GuidedTest.cpp
    SchedulerTest.cpp
    SlurmTest.cpp
    SpaceTest.cpp
    SweepTest.cpp
    TwinsTest.cpp
  LINK HiltTuner)
