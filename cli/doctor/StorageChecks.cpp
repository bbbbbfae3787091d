#include "cli/doctor/Checks.h"
#include "compiler/Support/Text.h"
#include "db/Inspection.h"
#include "harness/sim/Model.h"
#include "harness/sim/ModelCompiler.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using namespace llvm;

namespace hilt {
namespace {

namespace fs = sys::fs;

/// Room for a few dozen models, or for a night's trials.
constexpr uint64_t LeastFreeMiB = 256;

/// Turns a finding that is Ok into a warning if the disk is nearly full.
Finding warnIfFull(Finding finding, StringRef folder, StringRef remedy) {
  const ErrorOr<fs::space_info> space = fs::disk_space(folder);
  if (finding.health != Health::Ok || !space ||
      space->available >> 20 >= LeastFreeMiB)
    return finding;
  finding.health = Health::Warning;
  finding.detail += formatv("; only {0} MiB are free", space->available >> 20);
  finding.remedy = remedy;
  return finding;
}

std::string describeCache(StringRef folder) {
  uint64_t models = 0, bytes = 0;
  std::error_code code;
  for (fs::directory_iterator entry(folder, code), end; !code && entry != end;
       entry.increment(code)) {
    models += entry->path().ends_with(".so");
    if (const auto status = entry->status())
      bytes += status->getSize();
  }
  return formatv("{0} has {1} in {2} MiB", folder, countOf(models, "model"),
                 divideCeil(bytes, 1 << 20));
}

/// Does with a file of its own all that a run does with a model. Shared file
/// systems may be mounted without locks, or without the right to execute.
Error probeCache(StringRef folder, StringRef library) {
  int descriptor = -1;
  SmallString<128> path;
  if (std::error_code code = fs::createUniqueFile(
          joinPath(folder, "doctor-%%%%%%%%"), descriptor, path))
    return fail(Status::Error, "cannot write to {0}: {1}", folder,
                code.message());
  const FileRemover remover(path);
  raw_fd_ostream file(descriptor, /*shouldClose=*/true);
  if (auto lock = file.lock(); !lock)
    return fail(Status::Error, "cannot lock a file in {0}: {1}", folder,
                llvm::toString(lock.takeError()));
  if (!fs::exists(library))
    return Error::success();
  if (Error error = publishFile(library, path))
    return error;
  if (!dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
    return fail(Status::Error, "cannot load a library from {0}: {1}", folder,
                dlerror());
  return Error::success();
}

Finding describeDatabase(StringRef path) {
  Finding finding{.subject = "database"};
  if (!fs::exists(path)) {
    finding.detail = formatv("{0} does not exist; a sweep creates it", path);
    return finding;
  }
  Expected<db::Inspection> found = db::inspect(path);
  if (!found)
    return Finding::of("database", found.takeError(), Health::Failed,
                       "name another file with --db, or use the release of "
                       "hilt that wrote this one");
  if (!found->damage.empty()) {
    finding.health = Health::Failed;
    finding.detail = formatv("{0} is damaged: {1}", path, found->damage);
    finding.remedy = "restore a backup, or save what is left with the "
                     "`.recover` command of the sqlite3 shell";
    return finding;
  }
  finding.detail = formatv("{0} has {1} in format {2}", path,
                           countOf(found->trials, "trial"), found->format);
  if (!found->isLatest)
    finding.detail += "; the next write updates that";
  return finding;
}

} // namespace

Finding checkCache(StringRef library) {
  constexpr StringLiteral Remedy =
      "set XDG_CACHE_HOME to a folder of yours, best on a local disk";
  Expected<std::string> folder = getModelCacheFolder();
  if (Error error = folder ? probeCache(*folder, library) : folder.takeError())
    return Finding::of("cache", std::move(error), Health::Failed, Remedy);
  return warnIfFull({.subject = "cache", .detail = describeCache(*folder)},
                    *folder,
                    "delete that folder, which only costs builds, or set "
                    "XDG_CACHE_HOME to a larger disk");
}

Finding checkDatabase(StringRef path) {
  Finding finding = describeDatabase(path);
  if (finding.health != Health::Ok)
    return finding;

  // SQLite writes its log beside the file.
  const StringRef parent = sys::path::parent_path(path);
  const StringRef folder = parent.empty() ? "." : parent;
  auto warn = [&](const Twine &cause, StringRef remedy) {
    return Finding::of("database",
                       fail(Status::Error, "{0}: {1}", path, cause.str()),
                       Health::Warning, remedy);
  };
  if (!fs::is_directory(folder))
    return warn("there is no folder " + folder,
                "create it, or name another file with --db");
  if (!fs::can_write(folder) || (fs::exists(path) && !fs::can_write(path)))
    return warn("no trial can be recorded without the right to write to it and "
                "to its folder",
                "change their permissions, or name another file with --db");
  if (!fs::is_local(folder))
    return warn("it is on a network file system, where SQLite's locks and log "
                "are safe only if one host alone opens it",
                "use it from one host, or name a file on a local disk with "
                "--db; Slurm's tasks never open it");
  return warnIfFull(finding, folder,
                    "make room, or name a file on a larger disk with --db");
}

} // namespace hilt
