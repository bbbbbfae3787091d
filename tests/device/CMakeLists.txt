hilt_add_test(device-test
  SOURCES CopyTest.cpp LaunchKernel.cpp SharedCodeTest.cpp VectorizeTest.cpp
  LINK HiltHarness)
