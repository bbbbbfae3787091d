hilt_add_test(tuner-test
  SOURCES FifoSizingTest.cpp FuzzTest.cpp SchedulerTest.cpp SweepTest.cpp
  LINK HiltTuner)
