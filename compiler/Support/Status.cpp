#include "compiler/Support/Status.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace hilt {
namespace {

struct StatusInfo {
  Status status;
  llvm::StringLiteral name;
  int exitCode;
};

constexpr std::array<StatusInfo, 8> Statuses{{
    {Status::Pass, "pass", 0},
    {Status::Mismatch, "mismatch", 1},
    {Status::Deadlock, "deadlock", 1},
    {Status::Timeout, "timeout", 1},
    {Status::Trap, "trap", 1},
    {Status::Invalid, "invalid", 2},
    {Status::Infeasible, "infeasible", 2},
    {Status::Error, "error", 3},
}};

const StatusInfo &getInfo(Status status) {
  return *llvm::find_if(
      Statuses, [&](const StatusInfo &info) { return info.status == status; });
}

} // namespace

llvm::StringRef toString(Status status) { return getInfo(status).name; }

std::optional<Status> parseStatus(llvm::StringRef text) {
  for (const StatusInfo &info : Statuses)
    if (info.name == text)
      return info.status;
  return std::nullopt;
}

int toExitCode(Status status) { return getInfo(status).exitCode; }

char Failure::ID;

Failure Failure::from(llvm::Error error) {
  Failure result(Status::Error, "");
  llvm::handleAllErrors(
      std::move(error), [&](const Failure &failure) { result = failure; },
      [&](const llvm::ErrorInfoBase &other) { result.text = other.message(); });
  return result;
}

} // namespace hilt
