hilt_add_test(target-test SOURCES ExpressionTest.cpp RtlSourcesTest.cpp TargetTest.cpp LINK HiltTarget)
