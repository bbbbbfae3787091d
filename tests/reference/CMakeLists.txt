hilt_add_test(reference-test
  SOURCES NoiseTest.cpp RandomElement.cpp RandomStencil.cpp ReferenceTest.cpp
    StencilLoweringTest.cpp
  LINK HiltHarnessData HiltReference)
