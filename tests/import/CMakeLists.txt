hilt_add_test(import-test
  SOURCES ModelTest.cpp Models.cpp OperatorsTest.cpp RefusalsTest.cpp
  LINK HiltOnnx HiltReference)
