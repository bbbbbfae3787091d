hilt_add_test(db-test
  SOURCES ComparisonTest.cpp DatabaseTest.cpp MergeTest.cpp ReportsTest.cpp WinnersTest.cpp
    PageTest.cpp TunedTest.cpp
  LINK HiltDb)
set_source_files_properties(DatabaseTest.cpp MergeTest.cpp
  PROPERTIES COMPILE_DEFINITIONS FIXTURE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
