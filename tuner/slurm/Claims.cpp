#include "tuner/slurm/Claims.h"

#include "compiler/Support/Files.h"
#include "tuner/slurm/Spool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace hilt::slurm {
namespace {

namespace fs = llvm::sys::fs;

/// Of several hosts that try at once, all but one get file_exists.
std::error_code createNew(llvm::StringRef path, llvm::StringRef text) {
  std::error_code error;
  llvm::raw_fd_ostream os(path, error, fs::CD_CreateNew);
  if (error)
    return error;
  os << text;
  os.close();
  os.clear_error();
  return {};
}

/// Empty if it is not written yet.
std::string readClaim(llvm::StringRef path) {
  constexpr uint64_t MaxBytes = 1 << 20;
  auto file = llvm::expectedToOptional(readFile(path, MaxBytes));
  return file ? (*file)->getBuffer().str() : "";
}

} // namespace

std::string Claims::getFifoFolder(const RunKey &key) const {
  return joinPath(folder, key.fifos + ".fifos");
}

bool Claims::hasShallowerTwin(llvm::StringRef job, const RunKey &key) const {
  std::error_code error;
  for (fs::directory_iterator entry(getFifoFolder(key), error), end;
       !error && entry != end; entry.increment(error)) {
    if (llvm::sys::path::filename(entry->path()) == job)
      continue;
    const std::optional<RunKey> other = llvm::expectedToOptional(
        llvm::json::parse<RunKey>(readClaim(entry->path())));
    if (other && other->mayStandFor(key))
      return true;
  }
  return false;
}

bool Claims::hasTwin(const Job &job, const RunKey &key) {
  if (key.run.empty())
    return false;
  // A job that is run again meets its own claims.
  const std::string name = getJobName({job.workload, job.point});
  const bool maySkip = job.mode == Job::Mode::Trial;
  if (maySkip && !key.fifos.empty() && hasShallowerTwin(name, key))
    return true;
  const std::string runClaim = joinPath(folder, key.run);
  if (createNew(runClaim, name) == std::errc::file_exists && maySkip &&
      readClaim(runClaim) != name)
    return true;
  if (!key.fifos.empty() && !fs::create_directory(getFifoFolder(key))) {
    fifoClaim = joinPath(getFifoFolder(key), name);
    std::ignore = createNew(fifoClaim, llvm::formatv("{0}", toJSON(key)).str());
  }
  return false;
}

void Claims::settle(const RunResult &result) {
  if (!fifoClaim.empty() && result.runKey.fifos.empty())
    std::ignore = fs::remove(fifoClaim);
  fifoClaim.clear();
}

} // namespace hilt::slurm
