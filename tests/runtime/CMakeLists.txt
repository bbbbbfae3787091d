hilt_add_test(runtime-test
  SOURCES ConversionsTest.cpp HeapTest.cpp MathTest.cpp
  LINK HiltRuntimeOnHost)
