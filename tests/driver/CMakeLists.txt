hilt_add_test(driver-test SOURCES CompilerTest.cpp KernelTest.cpp LINK HiltDriver)
