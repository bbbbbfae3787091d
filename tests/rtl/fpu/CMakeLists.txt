hilt_add_verilated(FpuRtl TOP fpu)
hilt_add_test(fpu-test SOURCES FpuTest.cpp FpuModel.cpp LINK FpuRtl)
