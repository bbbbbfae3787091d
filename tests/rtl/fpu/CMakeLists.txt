set(fpu_sources
  fpu_pkg.sv fpu_format_pkg.sv fpu_round_pkg.sv fpu_fma_pkg.sv fpu_div_sqrt_pkg.sv
  fpu_compare_pkg.sv fpu_convert_pkg.sv fpu_start_pkg.sv fpu.sv)
list(TRANSFORM fpu_sources PREPEND rtl/fpu/)
# The benches of units that contain an FPU need these too.
set(fpu_sources ${fpu_sources} PARENT_SCOPE)

hilt_add_verilated(FpuRtl TOP fpu SOURCES ${fpu_sources})
hilt_add_test(fpu-test SOURCES FpuTest.cpp FpuModel.cpp LINK FpuRtl)
