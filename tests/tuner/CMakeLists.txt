hilt_add_test(tuner-test
  SOURCES SchedulerTest.cpp SweepTest.cpp
  LINK HiltTuner)
