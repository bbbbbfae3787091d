#include "harness/cases/CaseOptions.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Toml.h"
#include "harness/cases/Case.h"

#include "llvm/Support/FileSystem.h"

#include <sstream>

namespace hilt {
namespace {

llvm::Error readSeed(const toml::table &table, llvm::StringRef key,
                     std::optional<uint64_t> &seed) {
  const toml::node *node = table.get(std::string_view(key));
  if (!node)
    return llvm::Error::success();
  int64_t value = 0;
  if (llvm::Error error = readValue(*node, key, value))
    return error;
  if (value < 0)
    return failAt(*node, "'{0}' must not be negative", key);
  seed = value;
  return llvm::Error::success();
}

llvm::Error readSettings(const toml::table &table,
                         std::vector<Setting> &settings) {
  auto entries = flattenKeys(table, [](auto &inner) { return inner.empty(); });
  if (!entries)
    return entries.takeError();
  for (const auto &[name, node] : *entries) {
    std::string &value =
        settings.emplace_back(Setting{name, "", getLocation(*node)}).value;
    if (const auto *number = node->as_integer())
      value = std::to_string(number->get());
    else if (const auto *flag = node->as_boolean())
      value = flag->get() ? "true" : "false";
    else if (const auto *text = node->as_string())
      value = text->get();
    else
      return failAt(*node, "'{0}': expected an integer, a boolean or a string",
                    name);
  }
  return llvm::Error::success();
}

llvm::Error readChoices(const toml::table &table,
                        llvm::ArrayRef<llvm::StringRef> otherKeys,
                        const RunChoices &given, RunChoices &choices) {
  llvm::SmallVector<llvm::StringRef> known{"target", "seed", "stall_seed",
                                           "exact", "set"};
  llvm::append_range(known, otherKeys);
  if (llvm::Error error = checkKeys(table, known))
    return error;
  if (llvm::Error error = readKey(table, "target", choices.target))
    return error;
  if (Target::isPath(choices.target))
    choices.target = resolvePath(table.at("target"), choices.target);
  else if (!choices.target.empty() && given.target.empty())
    if (llvm::Error error = Target::load(choices.target).takeError())
      return locateAt(table.at("target"), std::move(error));
  if (llvm::Error error = readSeed(table, "seed", choices.seed))
    return error;
  if (llvm::Error error = readSeed(table, "stall_seed", choices.stallSeed))
    return error;
  if (table.contains("exact"))
    if (llvm::Error error = readKey(table, "exact", choices.exact.emplace()))
      return error;
  const toml::table *settings = nullptr;
  if (llvm::Error error = readKey(table, "set", settings); error || !settings)
    return error;
  return readSettings(*settings, choices.settings);
}

llvm::Expected<toml::table> loadOptions(llvm::StringRef folder) {
  const std::string path = joinPath(folder, CaseOptions::FileName);
  if (!llvm::sys::fs::exists(path))
    return toml::table();
  return loadToml(path);
}

} // namespace

RunChoices RunChoices::overriddenBy(const RunChoices &more) const {
  RunChoices merged{.target = more.target.empty() ? target : more.target,
                    .settings = settings,
                    .seed = more.seed ? more.seed : seed,
                    .stallSeed = more.stallSeed ? more.stallSeed : stallSeed,
                    .exact = more.exact ? more.exact : exact};
  for (const Setting &setting : more.settings) {
    std::erase_if(merged.settings,
                  [&](const Setting &old) { return old.key == setting.key; });
    merged.settings.push_back(setting);
  }
  return merged;
}

RunChoices RunChoices::restrictedTo(const RunChoices &other) const {
  RunChoices part{.target = other.target.empty() ? "" : target,
                  .settings = settings,
                  .seed = other.seed ? seed : std::nullopt,
                  .stallSeed = other.stallSeed ? stallSeed : std::nullopt,
                  .exact = other.exact ? exact : std::nullopt};
  std::erase_if(part.settings, [&](const Setting &setting) {
    return std::ranges::count(other.settings, setting.key, &Setting::key) == 0;
  });
  return part;
}

std::vector<std::string> RunChoices::toArguments() const {
  std::vector<std::string> words;
  if (!target.empty())
    llvm::append_values(words, "--target", target);
  for (const Setting &setting : settings)
    llvm::append_values(words, "--set", setting.key + "=" + setting.value);
  if (seed)
    llvm::append_values(words, "--seed", std::to_string(*seed));
  if (stallSeed)
    llvm::append_values(words, "--stall-seed", std::to_string(*stallSeed));
  if (exact.value_or(false))
    words.emplace_back("--exact");
  return words;
}

std::string RunChoices::toToml() const {
  toml::table file, values;
  if (!target.empty())
    file.insert("target", target);
  if (seed)
    file.insert("seed", static_cast<int64_t>(*seed));
  if (stallSeed)
    file.insert("stall_seed", static_cast<int64_t>(*stallSeed));
  if (exact.value_or(false))
    file.insert("exact", true);
  for (const Setting &setting : settings)
    values.insert(setting.key, setting.value);
  if (!values.empty())
    file.insert("set", std::move(values));
  return (std::ostringstream() << file << "\n").str();
}

llvm::Expected<std::string> CaseOptions::readEntry(llvm::StringRef path) {
  llvm::Expected<toml::table> file = loadOptions(path);
  if (!file)
    return file.takeError();
  std::string entry;
  if (llvm::Error error = readParsedKey(*file, "entry", parseEntryName, entry))
    return error;
  return entry;
}

llvm::Expected<CaseOptions> CaseOptions::read(llvm::StringRef path,
                                              const RunChoices &given) {
  CaseOptions options;
  llvm::Expected<toml::table> file = loadOptions(path);
  if (!file)
    return file.takeError();
  if (llvm::Error error = readChoices(*file, {"entry", "needs", "variant"},
                                      given, options.choices))
    return error;
  if (llvm::Error error = readKey(*file, "needs", options.needs))
    return error;
  std::vector<const toml::table *> variants;
  if (llvm::Error error = readKey(*file, "variant", variants))
    return error;
  for (const toml::table *variant : variants)
    if (llvm::Error error =
            readChoices(*variant, {}, given, options.variants.emplace_back()))
      return error;
  return options;
}

} // namespace hilt
