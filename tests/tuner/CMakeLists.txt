hilt_add_test(tuner-test
  SOURCES FifoSizingTest.cpp SchedulerTest.cpp SweepTest.cpp
  LINK HiltTuner)
