// Writes a kernel that is one hand-made launch, and runs it on the RTL.
#pragma once

#include "compiler/Support/Tensor.h"
#include "compiler/Target/Config.h"
#include "harness/sim/Counters.h"

#include <random>

namespace hilt::test {

/// Random choices that are the same with every standard library.
class Dice {
public:
  explicit Dice(uint32_t seed) : engine(seed) {}

  /// Bounds included.
  int64_t roll(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(engine() % (most - least + 1));
  }
  bool oneIn(int64_t chances) { return roll(1, chances) == 1; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[roll(0, std::ssize(choices) - 1)];
  }
  /// The numbers below `count`, in any order.
  std::vector<int64_t> permute(int64_t count);

private:
  std::mt19937 engine;
};

/// A number that the compiler may not be told.
struct Number {
  int64_t value;
  bool isHidden = false;
};

/// A memref in the kernel's text.
struct View {
  std::string getType() const;
  /// The position in its buffer of each element, in row-major order.
  std::vector<int64_t> listPositions() const;

  std::string name;
  ElementType element;
  bool isLocal;
  Number offset;
  std::vector<Number> sizes, strides;
  /// If so, its type has no layout.
  bool isWholeBuffer = false;
};

class LaunchKernel {
public:
  struct Run {
    /// The final contents of the arguments.
    std::vector<Tensor> arguments;
    Counters counters;
    std::vector<std::string> remarks;
  };

  /// A dense buffer in global memory.
  View addArgument(Tensor contents);
  /// A copy of an argument in the scratchpad. Each of these two is one DMA run.
  View load(const View &argument);
  void store(const View &buffer, const View &argument);

  /// Each of these two waits until it is done.
  void copy(const View &source, const View &target);
  void compute(const std::string &linalgOp);

  /// Gives `view` a name, as the result of `op`, which lacks its result type.
  View define(View view, const std::string &op);
  /// As "[1, %hidden]".
  std::string spell(const std::vector<Number> &numbers);

  /// On a mesh of one tile.
  Run simulate(std::vector<Setting> settings = {}) const;
  /// The arguments after the same ops in one memory, as the host runs them.
  std::vector<Tensor> computeOnHost() const;
  std::string getText(bool isForHost = false) const;

private:
  std::vector<Tensor> getInputs() const;

  std::vector<Tensor> arguments;
  std::vector<int64_t> hidden;
  std::string parameters;
  std::string body, hostBody;
  unsigned numValues = 0;
};

} // namespace hilt::test
