hilt_add_library(HiltDb
  SOURCES
    Connection.cpp
    Database.cpp
    Goal.cpp
    Reports.cpp
    Schema.cpp
    TableWriter.cpp
    Trial.cpp
  LINK HiltSupport SQLite::SQLite3)
