hilt_add_test(db-test
  SOURCES DatabaseTest.cpp ReportsTest.cpp
  LINK HiltDb)
set_source_files_properties(DatabaseTest.cpp
  PROPERTIES COMPILE_DEFINITIONS FIXTURE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
