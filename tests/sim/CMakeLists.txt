hilt_add_test(sim-test SOURCES MeshTest.cpp ModelTest.cpp LINK HiltSim)
