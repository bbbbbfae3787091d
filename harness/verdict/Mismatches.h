// One verdict for the data sets of a suite.
#pragma once

#include "compiler/Support/Status.h"
#include "harness/cases/Suite.h"

namespace hilt {

/// Keeps the message of the first data set that is wrong, and counts the rest.
class Mismatches {
public:
  /// Gives back an error of any other kind.
  llvm::Error add(const Workload &workload, llvm::Error error) {
    if (!error)
      return error;
    Failure failure = Failure::from(addSetLabel(workload, std::move(error)));
    if (failure.status != Status::Mismatch)
      return llvm::make_error<Failure>(std::move(failure));
    if (first.empty())
      first = std::move(failure.text);
    else
      others.push_back(workload.label);
    return llvm::Error::success();
  }

  bool isEmpty() const { return first.empty(); }

  llvm::Error takeError() const {
    constexpr size_t MaxNamesShown = 5;
    if (first.empty())
      return llvm::Error::success();
    if (others.empty())
      return fail(Status::Mismatch, "{0}", first);
    return fail(
        Status::Mismatch, "{0}\nwrong too: {1}{2}", first,
        llvm::iterator_range(llvm::ArrayRef(others).take_front(MaxNamesShown)),
        others.size() > MaxNamesShown
            ? llvm::formatv(" and {0} more", others.size() - MaxNamesShown)
                  .str()
            : "");
  }

private:
  std::string first;
  std::vector<std::string> others;
};

} // namespace hilt
