hilt_add_test(sim-test SOURCES MeshTest.cpp ModelTest.cpp TeamTest.cpp LINK HiltSim)
