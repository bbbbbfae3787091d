hilt_add_verilated(FifoRtl TOP fifo PARAMETERS Depth=5)
hilt_add_verilated(SyncUnitRtl TOP sync_unit PARAMETERS NumSources=2)
hilt_add_verilated(LocalMemoryRtl TOP local_memory)
hilt_add_verilated(RouterRtl TOP router)
hilt_add_verilated(NetworkInterfaceRtl TOP network_interface PARAMETERS NumLinks=5)
hilt_add_verilated(DmaRtl TOP dma)
hilt_add_verilated(VectorUnitRtl TOP vector_unit PARAMETERS MaxLanes=6 PortWords=6)
hilt_add_verilated(CrossbarUnitRtl TOP crossbar_unit)

hilt_add_test(units-test
  SOURCES
    CrossbarUnitTest.cpp
    DmaTest.cpp
    FifoTest.cpp
    LocalMemoryTest.cpp
    NetworkInterfaceTest.cpp
    RouterTest.cpp
    SyncUnitTest.cpp
    VectorModel.cpp
    VectorUnitTest.cpp
    ../fpu/FpuModel.cpp
  LINK
    CrossbarUnitRtl DmaRtl FifoRtl LocalMemoryRtl NetworkInterfaceRtl RouterRtl SyncUnitRtl
    VectorUnitRtl)
