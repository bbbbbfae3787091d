#include "tuner/slurm/Options.h"

#include "compiler/Support/Suggest.h"
#include "tuner/SweepOptions.h"

namespace hilt::slurm {
namespace {

constexpr int64_t MaxCount = 10'000;

/// With one of these, the tasks could not be started or followed.
constexpr std::array ReservedArguments{
    "--array", "--cluster",   "--clusters", "--error", "--job-name", "--output",
    "--quiet", "--test-only", "--requeue",  "--wait",  "--wrap"};

llvm::Error readCount(const toml::table &table, const char *key, size_t &out) {
  if (llvm::Error error = readAtLeast<int64_t>(table, key, 1, out))
    return error;
  if (out > MaxCount)
    return failAt(*table.get(key), "'{0}' must be at most {1}", key, MaxCount);
  return llvm::Error::success();
}

template <typename Parse, typename Out>
llvm::Error readParsed(const toml::table &table, const char *key, Parse parse,
                       Out &out) {
  std::string text;
  if (llvm::Error error = readText(table, key, text); error || text.empty())
    return error;
  if (llvm::Error error = parse(text).moveInto(out))
    return locateAt(*table.get(key), std::move(error));
  return llvm::Error::success();
}

llvm::Error readArguments(const toml::table &table, const char *key,
                          std::vector<std::string> &out) {
  if (llvm::Error error = readKey(table, key, out))
    return error;
  for (const llvm::StringRef argument : out) {
    const llvm::StringRef name = argument.split('=').first;
    if (!name.starts_with("--") || name == "--" || name.contains(' ') ||
        argument.contains('\0'))
      return failAt(*table.get(key),
                    "'{0}' takes long options, each in one string, as in "
                    "\"--qos=night\"; '{1}' is not one",
                    key, argument);
    if (llvm::is_contained(ReservedArguments, name))
      return failAt(*table.get(key),
                    "'{0}' cannot have {1}, with which hilt would lose track "
                    "of its tasks",
                    key, name);
  }
  return llvm::Error::success();
}

llvm::Error readTable(const toml::table &table, Options &options) {
  if (llvm::Error error = checkKeys(
          table, {"partition", "account", "memory", "time_limit", "sbatch_args",
                  "max_tasks", "trials_per_task", "spool", "poll_interval",
                  "file_delay", "patience"}))
    return error;
  for (auto [key, text] : {std::pair{"partition", &options.partition},
                           {"account", &options.account},
                           {"memory", &options.memory},
                           {"spool", &options.spool}})
    if (llvm::Error error = readText(table, key, *text))
      return error;
  if (const toml::node *node = table.get("spool"))
    options.spool = resolvePath(*node, options.spool);
  for (auto [key, time] : {std::pair{"poll_interval", &options.pollInterval},
                           {"file_delay", &options.fileDelay},
                           {"patience", &options.patience}})
    if (llvm::Error error = readParsed(table, key, parseDuration, *time))
      return error;
  if (llvm::Error error =
          readParsed(table, "time_limit", parseDuration, options.timeLimit))
    return error;
  if (llvm::Error error = readCount(table, "max_tasks", options.maxTasks))
    return error;
  if (llvm::Error error =
          readCount(table, "trials_per_task", options.trialsPerTask))
    return error;
  return readArguments(table, "sbatch_args", options.sbatchArguments);
}

} // namespace

llvm::Expected<bool> parseExecutor(llvm::StringRef name) {
  if (name != "local" && name != "slurm")
    return fail(Status::Invalid, "there is no executor '{0}'; {1}", name,
                suggest(name, {"local", "slurm"}));
  return name == "slurm";
}

llvm::Expected<Options> readOptions(llvm::StringRef sweepPath) {
  llvm::Expected<toml::table> root = loadToml(sweepPath);
  if (!root)
    return root.takeError();
  Options options;
  if (llvm::Error error =
          readParsed(*root, "executor", parseExecutor, options.isChosen))
    return error;
  const toml::table *table = nullptr;
  if (llvm::Error error = readKey(*root, "slurm", table))
    return error;
  if (table)
    if (llvm::Error error = readTable(*table, options))
      return error;
  return options;
}

} // namespace hilt::slurm
