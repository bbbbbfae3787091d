#include "tuner/fuzz/RandomChoices.h"

namespace hilt {

static bool isVaried(const Parameter &parameter) {
  // These two make a right design fail, when they are too small.
  if (parameter.name == "sw.stream_depth" || parameter.name == "sw.heap_kib")
    return false;
  return parameter.type != ParameterType::Mesh &&
         (parameter.rtl.strap || !parameter.rtl.isElaborated());
}

static std::string drawValue(const Parameter &parameter, const Config &defaults,
                             Dice &dice) {
  // Larger values only say "no limit" to kernels this small.
  constexpr int64_t LeastReach = 64;
  if (parameter.type == ParameterType::Boolean)
    return defaults.getBoolean(parameter.name) ? "false" : "true";
  if (parameter.type == ParameterType::Choice)
    return dice.pick(parameter.choices);
  if (parameter.name == "sw.index_width")
    return std::to_string(dice.pick({32, 8, 16, 64}));

  const int64_t usual = defaults.getInteger(parameter.name);
  const int64_t least = std::max(parameter.min, usual - INT32_MAX / 8);
  const int64_t reach = parameter.rtl.isElaborated()
                            ? std::max(parameter.rtl.maximum, usual)
                            : least + std::max(4 * (usual - least), LeastReach);
  const int64_t value = dice.scaled(least, std::min(parameter.max, reach));
  if (!parameter.powerOfTwo)
    return std::to_string(value);
  const auto power = static_cast<int64_t>(std::bit_floor<uint64_t>(value));
  return std::to_string(power >= least ? power : usual);
}

llvm::Expected<ChoiceSpace> ChoiceSpace::create(RunChoices given) {
  ChoiceSpace space;
  std::vector<std::string> names{given.target};
  if (given.target.empty())
    names = {"pim", "stencil"};
  for (const std::string &name : names) {
    auto target = Target::load(name);
    if (!target)
      return target.takeError();
    llvm::Expected<Config> defaults =
        Config::createUnchecked(*target, given.settings);
    // A setting that only the first takes rules out the second.
    if (!defaults && !space.targets.empty()) {
      llvm::consumeError(defaults.takeError());
      continue;
    }
    if (!defaults)
      return defaults.takeError();

    Option &option = space.targets.emplace_back(Option{name, *defaults, {}});
    for (const Parameter &parameter : (*target)->parameters)
      if (isVaried(parameter))
        option.parameters.push_back(&parameter);
  }
  given.target.clear();
  space.given = std::move(given);
  return space;
}

RunChoices ChoiceSpace::draw(Dice &dice) const {
  constexpr int64_t MaxSide = 4;
  constexpr uint32_t MaxSeed = 1000;
  const Option &target = targets[dice.below(targets.size())];
  const Parameter &mesh = *target.defaults.getTarget().findParameter("hw.mesh");
  auto drawSide = [&] {
    return static_cast<unsigned>(
        dice.between(mesh.min, std::clamp(MaxSide, mesh.min, mesh.max)));
  };
  RunChoices choices{
      .target = target.name,
      .settings = {{mesh.name, toString(MeshShape{drawSide(), drawSide()})}},
      .seed = dice.below(MaxSeed)};
  if (dice.chance(50))
    choices.stallSeed = dice.below(MaxSeed);
  while (dice.chance(85)) {
    const Parameter &parameter = *dice.pick(target.parameters);
    choices = choices.overriddenBy(
        {.settings = {
             {parameter.name, drawValue(parameter, target.defaults, dice)}}});
  }
  return choices.overriddenBy(given);
}

} // namespace hilt
