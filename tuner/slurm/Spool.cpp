#include "tuner/slurm/Spool.h"

#include "compiler/Support/Files.h"
#include "tuner/Keys.h"

#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include "harness/Hash.h"
#include <unistd.h>

namespace hilt::slurm {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;

static constexpr uint64_t MaxFileBytes = uint64_t{1} << 28;
static constexpr llvm::StringLiteral Reached = "reached";
static constexpr std::array ModeNames{"trial", "simulate", "exact", "stalls"};

/// The command comes as arguments, so no path is ever read by a shell.
static constexpr llvm::StringLiteral ScriptName = "task.sh";
static constexpr llvm::StringLiteral Script =
    "#!/bin/sh\nexec \"$@\" \"$SLURM_ARRAY_TASK_ID\"\n";

static json::Value toJSON(const Order &order) {
  const Job &job = order.job;
  return json::Object{{"workload", job.workload},
                      {"point", job.point},
                      {"mode", ModeNames[llvm::to_underlying(job.mode)]},
                      {"retry", job.retry},
                      {"key", order.trialKey}};
}

static bool fromJSON(const json::Value &value, Order &order, json::Path path) {
  constexpr uint64_t MaxRetry = 16;
  json::ObjectMapper object(value, path);
  std::string mode;
  uint64_t retry = 0;
  if (!object || !object.map("workload", order.job.workload) ||
      !object.map("point", order.job.point) || !object.map("mode", mode) ||
      !object.map("retry", retry) || !object.map("key", order.trialKey))
    return false;
  const auto *known = llvm::find(ModeNames, mode);
  if (known == ModeNames.end() || retry > MaxRetry) {
    path.report("no such mode or retry");
    return false;
  }
  order.job.mode = static_cast<Job::Mode>(known - ModeNames.begin());
  order.job.retry = retry;
  return true;
}

static std::string getBatchFile(llvm::StringRef batch) {
  return llvm::formatv("batches/{0}.json", batch);
}

static std::string getResultFile(llvm::StringRef job, llvm::StringRef batch) {
  return llvm::formatv("results/{0}.{1}.json", job, batch);
}

static llvm::Error
readObject(llvm::StringRef path,
           llvm::function_ref<bool(json::ObjectMapper &)> mapFields) {
  auto file = readFile(path, MaxFileBytes);
  if (!file)
    return fail(Status::Error, "{0}", llvm::toString(file.takeError()));
  auto damaged = [&](llvm::Error cause) {
    return fail(Status::Error, "{0} is damaged: {1}", path,
                llvm::toString(std::move(cause)));
  };
  llvm::Expected<json::Value> value = json::parse((*file)->getBuffer());
  if (!value)
    return damaged(value.takeError());
  json::Path::Root root;
  json::ObjectMapper object(*value, root);
  if (!object || !mapFields(object))
    return damaged(root.getError());
  return llvm::Error::success();
}

/// The text is on the server's disk when this returns.
static std::error_code writeAndSync(llvm::StringRef path,
                                    llvm::StringRef text) {
  int descriptor = -1;
  if (std::error_code error = fs::openFileForWrite(path, descriptor))
    return error;
  llvm::raw_fd_ostream os(descriptor, /*shouldClose=*/true);
  os << text;
  os.flush();
  const std::error_code unsynced =
      fsync(descriptor) == 0 ? std::error_code() : llvm::errnoAsErrorCode();
  os.close();
  const std::error_code unwritten = os.error();
  os.clear_error();
  return unwritten ? unwritten : unsynced;
}

llvm::Expected<Order> Order::get(const Sweep &sweep, const Job &job) {
  if (job.workload >= sweep.workloads.size() ||
      job.point >= sweep.workloads[job.workload].space.getSize())
    return fail(Status::Error, "the sweep has no job {0}", getJobName(job));
  const SweepWorkload &workload = sweep.workloads[job.workload];
  llvm::Expected<Config> config = workload.space.getConfig(job.point);
  if (!config)
    return config.takeError();
  return Order{job, getTrialKey(workload, *config)};
}

std::string getJobName(const Job &job) {
  return llvm::formatv("{0}-{1}-{2}", job.workload, job.point,
                       ModeNames[llvm::to_underlying(job.mode)]);
}

llvm::Expected<Spool> Spool::create(llvm::StringRef parent,
                                    llvm::StringRef uid) {
  // A merged database may have any text for it.
  const bool isPlain = llvm::all_of(uid, llvm::isAlnum);
  const std::string folder =
      joinPath(parent, "hilt-" + (isPlain ? uid.str() : hashText(uid)));
  llvm::SmallString<128> real;
  std::error_code error = fs::create_directories(folder);
  if (!error)
    error = fs::real_path(folder, real);
  if (error)
    return fail(Status::Invalid, "cannot create the spool {0}: {1}", folder,
                error.message());
  if (real.str().contains('\\')) {
    std::ignore = fs::remove(folder);
    return fail(Status::Invalid,
                "Slurm cannot name logs in {0}, since the path has a "
                "backslash; choose another folder with --spool",
                real);
  }
  return Spool(real.str().str());
}

/// Two submitters would cancel each other's arrays. That only costs time, so a
/// file system without locks is not refused.
llvm::Expected<std::unique_ptr<llvm::raw_fd_ostream>> Spool::lock() const {
  const std::string path = getPath("lock");
  int descriptor = -1;
  if (std::error_code error = fs::openFileForWrite(path, descriptor))
    return fail(Status::Error, "cannot write {0}: {1}", path, error.message());
  auto file =
      std::make_unique<llvm::raw_fd_ostream>(descriptor, /*shouldClose=*/true);
  if (fs::tryLockFile(descriptor) == std::errc::no_lock_available)
    return fail(Status::Invalid,
                "another `hilt tune` is running this sweep through Slurm, and "
                "has locked {0}",
                path);
  return file;
}

std::string Spool::getPath(const llvm::Twine &name) const {
  return joinPath(folder, name.str());
}

llvm::Error Spool::prepare() const {
  remove(Reached);
  for (const char *name : {"batches", "results", "claims", "logs"})
    if (std::error_code error = fs::create_directories(getPath(name)))
      return fail(Status::Error, "cannot create {0}: {1}", getPath(name),
                  error.message());
  return write(ScriptName, Script);
}

std::string Spool::getScript() const { return getPath(ScriptName); }

void Spool::remove() const { std::ignore = fs::remove_directories(folder); }

void Spool::remove(const llvm::Twine &name) const {
  std::ignore = fs::remove(getPath(name));
}

llvm::Error Spool::write(const llvm::Twine &name, llvm::StringRef text) const {
  const std::string path = getPath(name);
  std::error_code error = writeAndSync(path + ".part", text);
  if (!error)
    error = fs::rename(path + ".part", path);
  if (!error)
    return llvm::Error::success();
  remove(name + ".part");
  return fail(Status::Error, "cannot write {0}: {1}", path, error.message());
}

bool Spool::wasReached() const { return fs::exists(getPath(Reached)); }

llvm::Error Spool::markReached() const {
  if (llvm::Error error = writeFile(getPath(Reached), [](auto &) {}))
    return fail(Status::Error, "{0}", llvm::toString(std::move(error)));
  return llvm::Error::success();
}

llvm::Error Spool::writeBatch(llvm::StringRef name, const Batch &batch) const {
  json::Array tasks;
  for (const std::vector<Order> &orders : batch.tasks)
    tasks.push_back(json::Array(orders));
  const json::Value value = json::Object{{"search_seed", batch.searchSeed},
                                         {"tasks", std::move(tasks)}};
  return write(getBatchFile(name), llvm::formatv("{0}\n", value).str());
}

llvm::Expected<Batch> Spool::readBatch(llvm::StringRef name) const {
  Batch batch;
  if (llvm::Error error = readObject(
          getPath(getBatchFile(name)), [&](json::ObjectMapper &object) {
            return object.map("search_seed", batch.searchSeed) &&
                   object.map("tasks", batch.tasks);
          }))
    return error;
  return batch;
}

void Spool::removeBatch(llvm::StringRef name) const {
  remove(getBatchFile(name));
}

llvm::Error Spool::writeResult(const Order &order, llvm::StringRef batch,
                               const TrialPool::Finished &finished) const {
  const auto startedAt = std::chrono::floor<std::chrono::microseconds>(
      finished.startedAt.time_since_epoch());
  const json::Value value =
      json::Object{{"key", order.trialKey},
                   {"host", toUtf8(finished.host)},
                   {"started_us", startedAt.count()},
                   {"result", toFullJSON(finished.result)}};
  return write(getResultFile(getJobName(order.job), batch),
               llvm::formatv("{0}\n", value).str());
}

llvm::Expected<Spool::Listing> Spool::listResults() const {
  const std::string results = getPath("results");
  Listing listing;
  std::error_code error;
  for (fs::directory_iterator entry(results, error), end;
       !error && entry != end; entry.increment(error))
    if (llvm::StringRef name = llvm::sys::path::filename(entry->path());
        name.consume_back(".json")) {
      auto [job, batch] = name.split('.');
      listing[job.str()].push_back(batch.str());
    }
  if (error)
    return fail(Status::Error, "cannot read {0}: {1}", results,
                error.message());
  return listing;
}

llvm::Expected<TrialPool::Finished>
Spool::readResult(const Order &order, llvm::StringRef batch) const {
  const std::string path = getPath(getResultFile(getJobName(order.job), batch));
  TrialPool::Finished finished{.job = order.job};
  std::string key;
  int64_t startedAt = 0;
  if (llvm::Error error = readObject(path, [&](json::ObjectMapper &object) {
        return object.map("key", key) && object.map("host", finished.host) &&
               object.map("started_us", startedAt) &&
               object.map("result", finished.result);
      }))
    return error;
  if (key != order.trialKey)
    return fail(Status::Error, "{0} is the result of another trial", path);
  finished.startedAt += std::chrono::microseconds(startedAt);
  return finished;
}

void Spool::removeResult(llvm::StringRef job, llvm::StringRef batch) const {
  remove(getResultFile(job, batch));
}

void Spool::removeLog(llvm::StringRef name) const { remove("logs/" + name); }

std::string Spool::keepLog(llvm::StringRef name) const {
  const std::string kept = folder + "-" + name.str();
  if (fs::rename(joinPath(getLogFolder(), name), kept))
    return "it left no log in " + getLogFolder();
  return "its log is " + kept;
}

} // namespace hilt::slurm
