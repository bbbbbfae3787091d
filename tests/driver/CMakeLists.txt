hilt_add_test(driver-test SOURCES CompilerTest.cpp FormatsTest.cpp KernelTest.cpp LINK HiltDriver)
