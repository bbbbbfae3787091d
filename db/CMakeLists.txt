hilt_add_library(HiltDb
  SOURCES
    Connection.cpp
    Database.cpp
    Reports.cpp
    Schema.cpp
    TableWriter.cpp
  LINK HiltSupport SQLite::SQLite3)
