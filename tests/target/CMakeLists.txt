hilt_add_test(target-test SOURCES ExpressionTest.cpp TargetTest.cpp LINK HiltTarget)
