// Random targets, parameters and seeds.
#pragma once

#include "harness/cases/CaseOptions.h"
#include "tuner/fuzz/Dice.h"

namespace hilt {

/// It follows the targets' declarations, and so covers a user's parameters too.
/// No value needs a model of its own.
class ChoiceSpace {
public:
  static llvm::Expected<ChoiceSpace> create(RunChoices given);

  RunChoices draw(Dice &dice) const;

private:
  struct Option {
    std::string name;
    Config defaults;
    std::vector<const Parameter *> parameters;
  };

  RunChoices given;
  std::vector<Option> targets;
};

} // namespace hilt
