// The random choices of a generator, recorded so that they can be replayed.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <random>
#include <vector>

namespace hilt {

/// Generators make 0 their simplest choice, and take any list of choices. So a
/// case shrinks when its list does, whatever the generator.
class Dice {
public:
  using Rolls = std::vector<uint32_t>;

  /// The engine and its seeding are the same in every standard library.
  explicit Dice(std::seed_seq &seed) : engine(seed) {}
  /// Past its end, every choice is 0.
  explicit Dice(Rolls script) : script(std::move(script)) {}

  uint32_t below(uint32_t count) {
    const size_t next = rolls.size();
    return rolls.emplace_back(engine ? (*engine)() % count
                              : next < script.size()
                                  ? std::min(script[next], count - 1)
                                  : 0);
  }
  int64_t between(int64_t least, int64_t most) {
    return least + below(most - least + 1);
  }
  /// Small values are as likely as large ones, by their number of bits.
  int64_t scaled(int64_t least, int64_t most) {
    const unsigned bits = 1 + below(std::bit_width<uint64_t>(most - least) + 1);
    return between(least, std::min(most, least + (int64_t{1} << bits)));
  }
  bool chance(uint32_t percent) { return below(100) >= 100 - percent; }

  template <typename T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }
  template <typename T>
  T pick(const std::vector<T> &options) {
    return options[below(options.size())];
  }

  const Rolls &getRolls() const { return rolls; }

private:
  std::optional<std::mt19937> engine;
  Rolls script;
  Rolls rolls;
};

} // namespace hilt
