hilt_add_test(support-test SOURCES SupportTest.cpp LINK HiltToml)
