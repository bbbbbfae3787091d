hilt_add_library(HiltTuner
  SOURCES
    Evaluator.cpp
    FifoSizing.cpp
    Keys.cpp
    Progress.cpp
    Recording.cpp
    Scheduler.cpp
    Space.cpp
    SpaceReader.cpp
    Strategy.cpp
    Sweep.cpp
    WorkerPool.cpp
  LINK HiltDb HiltHarness HiltToml)
