// An FST file that instances of a model write their signals to.
#pragma once

#include "harness/sim/Instance.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace hilt {

/// A cycle is a nanosecond. It starts with the rising edge, and the inputs for
/// the next edge change at the falling one.
class Waves {
public:
  /// The model must have been built with ModelExtra::Waves.
  Waves(const Model &model, const std::string &path,
        llvm::ArrayRef<Instance *> instances,
        llvm::ArrayRef<std::string> scopes)
      : table(model.getTable()), instances(instances),
        file(table.openWaves(
                 path.c_str(),
                 llvm::map_to_vector(instances,
                                     std::mem_fn(&Instance::getHandle))
                     .data(),
                 instances.size(),
                 llvm::map_to_vector(scopes, std::mem_fn(&std::string::c_str))
                     .data(),
                 scopes.size()),
             table.closeWaves) {}

  /// Once the inputs for the edge that ends `cycle` are driven.
  void recordInputs(uint64_t cycle) {
    for (Instance *instance : instances)
      instance->lowerClock();
    table.dumpWaves(file.get(), StepsPerCycle * cycle + StepsPerCycle / 2);
  }
  /// After that edge.
  void recordEdge(uint64_t cycle) {
    table.dumpWaves(file.get(), StepsPerCycle * (cycle + 1));
  }

private:
  static constexpr uint64_t StepsPerCycle = 10;

  const HiltModel &table;
  std::vector<Instance *> instances;
  std::unique_ptr<void, void (*)(void *)> file;
};

} // namespace hilt
