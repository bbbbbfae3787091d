// Stands in for libFuzzer: runs a fuzzer once on each file that is named.

#include "tests/parsers/Fuzzer.h"

#include "llvm/FuzzMutate/FuzzerCLI.h"

int main(int argc, char **argv) {
  return llvm::runFuzzerOnInputs(argc, argv, LLVMFuzzerTestOneInput);
}
