#include "cli/Completion.h"

#include "compiler/Driver/Stage.h"
#include "compiler/Target/Target.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace hilt {
namespace {

/// How far the finished words have come.
struct Position {
  const CLI::App *command;
  /// The option whose value is next, if any.
  const CLI::Option *option = nullptr;
  llvm::StringRef target;
};

const CLI::Option *findOptionWithValue(const CLI::App &command,
                                       llvm::StringRef word) {
  const CLI::Option *option =
      word.starts_with("-") ? command.get_option_no_throw(word.str()) : nullptr;
  return option && option->get_items_expected_max() > 0 ? option : nullptr;
}

Position follow(const CLI::App &app, llvm::ArrayRef<const char *> words) {
  Position position{.command = &app};
  for (llvm::StringRef word : words) {
    if (const CLI::Option *option = std::exchange(position.option, nullptr)) {
      if (option->check_lname("target"))
        position.target = word;
      continue;
    }
    if (word.consume_front("--target=")) {
      position.target = word;
      continue;
    }
    position.option = findOptionWithValue(*position.command, word);
    for (const CLI::App *inner : getVisibleCommands(*position.command))
      if (inner->get_name() == word)
        position.command = inner;
  }
  return position;
}

/// `KEY=`, and once that is typed `KEY=VALUE` where the values are few.
void addSettings(const Target &target, llvm::StringRef typed,
                 std::vector<Candidate> &candidates) {
  for (const Parameter &parameter : target.parameters) {
    const std::string key = parameter.name + "=";
    if (!typed.contains('='))
      candidates.push_back({key, parameter.help});
    else if (parameter.type == ParameterType::Boolean)
      for (const char *value : {"false", "true"})
        candidates.push_back({.word = key + value});
    else
      for (const std::string &value : parameter.choices)
        candidates.push_back({.word = key + value});
  }
}

/// An option's type name lists its choices, as in `table|csv|json`. What is in
/// capitals stands for a value that the user makes up.
std::vector<Candidate> listValues(const CLI::Option &option,
                                  llvm::StringRef target,
                                  llvm::StringRef typed) {
  const std::string typeName = option.get_type_name();
  std::vector<Candidate> candidates;
  if (typeName.starts_with("KEY=")) {
    // Without --target, the kernel decides between the two.
    for (llvm::StringRef name : {"pim", "stencil"})
      if (auto loaded = llvm::expectedToOptional(
              Target::load(target.empty() ? name : target)))
        addSettings(**loaded, typed, candidates);
    return candidates;
  }
  if (typeName == "STAGE")
    for (const StageInfo &stage : Stages)
      candidates.push_back(
          {std::string(stage.name), std::string(stage.summary)});
  for (llvm::StringRef choice : llvm::split(typeName, '|'))
    if (!choice.empty() && llvm::none_of(choice, llvm::isUpper))
      candidates.push_back({.word = choice.str()});
  return candidates;
}

std::vector<Candidate> listOptions(const CLI::App &command) {
  std::vector<Candidate> candidates;
  for (const CLI::Option *option : command.get_options())
    if (!option->get_group().empty())
      for (const std::string &name : option->get_lnames())
        candidates.push_back({"--" + name, option->get_description()});
  return candidates;
}

std::vector<Candidate> listCandidates(const Position &position,
                                      llvm::StringRef typed) {
  if (position.option)
    return listValues(*position.option, position.target, typed);

  const CLI::App &command = *position.command;
  auto [name, value] = typed.split('=');
  if (const CLI::Option *option = findOptionWithValue(command, name);
      option && name != typed) {
    std::vector<Candidate> values = listValues(*option, position.target, value);
    for (Candidate &candidate : values)
      candidate.word = name.str() + "=" + candidate.word;
    return values;
  }
  if (typed.starts_with("-"))
    return listOptions(command);

  std::vector<Candidate> candidates;
  for (const CLI::App *inner : getVisibleCommands(command))
    candidates.push_back({inner->get_name(), inner->get_description()});
  for (const CLI::Option *option : command.get_options())
    if (option->get_positional())
      llvm::append_range(candidates,
                         listValues(*option, position.target, typed));
  return candidates;
}

} // namespace

std::vector<Candidate> complete(const CLI::App &app, llvm::StringRef line) {
  // The mark makes a last word even if none of it has been typed.
  const std::string marked = line.str() + "_";
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(marked, saver, words);
  if (words.size() < 2)
    return {};
  const llvm::StringRef typed = llvm::StringRef(words.back()).drop_back();

  const Position position =
      follow(app, llvm::ArrayRef(words).drop_front().drop_back());
  std::vector<Candidate> candidates = listCandidates(position, typed);
  std::erase_if(candidates, [&](const Candidate &candidate) {
    return !candidate.word.starts_with(typed);
  });
  std::ranges::sort(candidates, {}, &Candidate::word);
  const auto repeats = std::ranges::unique(candidates, {}, &Candidate::word);
  candidates.erase(repeats.begin(), repeats.end());
  return candidates;
}

std::vector<const CLI::App *> getVisibleCommands(const CLI::App &command) {
  return command.get_subcommands(
      [](const CLI::App *inner) { return !inner->get_group().empty(); });
}

} // namespace hilt
