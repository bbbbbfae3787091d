hilt_add_library(HiltDb
  SOURCES
    ChangedInputs.cpp
    Comparison.cpp
    Connection.cpp
    Database.cpp
    Goal.cpp
    Ranking.cpp
    Reports.cpp
    Schema.cpp
    Spelling.cpp
    Sweeps.cpp
    TableWriter.cpp
    Trial.cpp
    Winners.cpp
  LINK HiltSupport SQLite::SQLite3)
