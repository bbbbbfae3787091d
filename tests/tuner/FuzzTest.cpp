// The fuzzer's generators and its shrinker, without a model.
#include "compiler/Driver/Kernel.h"
#include "tests/support/Helpers.h"
#include "tuner/fuzz/RandomChoices.h"
#include "tuner/fuzz/RandomKernels.h"
#include "tuner/fuzz/Shrinker.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

Dice roll(uint32_t seed) {
  std::seed_seq sequence{seed};
  return Dice(sequence);
}

TEST(Fuzz, RecordedChoicesGiveTheSameKernel) {
  for (uint32_t seed = 0; seed < 50; ++seed) {
    Dice dice = roll(seed);
    const std::string kernel = generateKernel(dice);
    Dice again(dice.getRolls());
    EXPECT_EQ(generateKernel(again), kernel);
  }
}

TEST(Fuzz, AnyListOfChoicesGivesAValidKernel) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    Dice source = roll(seed);
    Dice::Rolls rolls(source.below(60));
    for (uint32_t &value : rolls)
      value = source.scaled(0, 100);
    Dice dice(rolls);
    const std::string kernel = generateKernel(dice);
    EXPECT_EQ(getOutcome(Kernel::parse(kernel, "kernel.mlir")), "pass")
        << kernel;
  }
}

TEST(Fuzz, ParametersAreValidAndNeedNoLargerModel) {
  const ChoiceSpace space =
      unwrap(ChoiceSpace::create({.settings = {{"hw.lanes", "2"}}}));
  for (uint32_t seed = 0; seed < 100; ++seed) {
    Dice dice = roll(seed);
    const RunChoices choices = space.draw(dice);
    const Config config = unwrap(Config::createUnchecked(
        unwrap(Target::load(choices.target)), choices.settings));
    EXPECT_EQ(config.getInteger("hw.lanes"), 2);
    for (const Parameter &parameter : config.getTarget().parameters)
      if (parameter.rtl.isElaborated())
        EXPECT_LE(config.getInteger(parameter.name), parameter.rtl.maximum);
  }
}

TEST(Fuzz, AFailureShrinksToWhatCausesIt) {
  for (uint32_t seed = 0, found = 0; found < 5; ++seed) {
    auto fails = [](const std::string &kernel) {
      return llvm::StringRef(kernel).contains("tensor.pad");
    };
    Dice dice = roll(seed);
    if (!fails(generateKernel(dice)))
      continue;
    ++found;
    Dice smallest(shrink(dice.getRolls(), [&](const Dice::Rolls &rolls) {
      Dice replay(rolls);
      return fails(generateKernel(replay)) ? std::optional(replay.getRolls())
                                           : std::nullopt;
    }));
    const std::string kernel = generateKernel(smallest);
    EXPECT_TRUE(fails(kernel));
    EXPECT_THAT(kernel, testing::Not(testing::HasSubstr("linalg.")));
    EXPECT_THAT(kernel, testing::HasSubstr("(%v0: tensor<1x"));
  }
}

} // namespace
} // namespace hilt::test
