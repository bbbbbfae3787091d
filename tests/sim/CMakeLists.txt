hilt_add_test(sim-test SOURCES MeshTest.cpp LINK HiltSim)
