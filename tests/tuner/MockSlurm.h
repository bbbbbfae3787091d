// Stands in for sbatch, squeue and scancel. No task runs unless the test runs
// it.
#pragma once

#include "tests/support/Helpers.h"

#include "llvm/ADT/StringExtras.h"

#include <fstream>

namespace hilt::test {

/// While it lives, the PATH has only its commands.
class MockSlurm {
public:
  struct Array {
    int id = 0;
    int numTasks = 0;
    std::string spool;
    std::string batch;
  };

  MockSlurm() {
    define("sbatch", R"(
      for word; do
        case $word in --array=0-*) size=$((${word#--array=0-} + 1));; esac
        spool=$batch batch=$word
      done
      read limit refusal <limit
      [ $size -le $limit ] || { echo "$refusal" >&2; exit 1; }
      read id <id; echo $((id + 1)) >id
      echo $id $size "$spool" $batch >>arrays
      index=0
      while [ $index -lt $size ]; do
        echo ${id}_$index PENDING Priority >>queue; index=$((index + 1))
      done
      echo "$id;cluster")");
    define("squeue", R"(
      [ -n "$SQUEUE_PARTITION" ] || while read line; do echo $line; done <queue)");
    define("scancel", "");
    folder.write("id", "1\n");
    folder.write("queue");
    limitArrays(1000, "");
    setenv("PATH", folder.getPath().c_str(), /*overwrite=*/1);
  }
  ~MockSlurm() { setenv("PATH", oldPath.c_str(), /*overwrite=*/1); }

  /// An empty message lets it work again.
  void breakCommand(const std::string &name, llvm::StringRef message) const {
    folder.write(name + ".fails", message);
  }
  void removeCommand(llvm::StringRef name) const {
    EXPECT_FALSE(llvm::sys::fs::remove(folder.getPath(name)));
  }
  void limitArrays(int numTasks, llvm::StringRef refusal) const {
    folder.write("limit", llvm::formatv("{0} {1}\n", numTasks, refusal).str());
  }
  /// What squeue prints; sbatch adds to it.
  void setQueue(llvm::StringRef lines) const { folder.write("queue", lines); }

  /// The arguments of each call.
  std::vector<std::string> getCalls(const std::string &name) const {
    std::vector<std::string> calls;
    std::ifstream file(folder.getPath(name + ".calls"));
    for (std::string line; std::getline(file, line);)
      calls.push_back(line);
    return calls;
  }

  std::vector<Array> getArrays() const {
    std::vector<Array> arrays;
    std::ifstream file(folder.getPath("arrays"));
    for (Array array;
         file >> array.id >> array.numTasks >> array.spool >> array.batch;)
      arrays.push_back(array);
    return arrays;
  }

private:
  void define(llvm::StringRef name, llvm::StringRef body) const {
    constexpr const char *Script = R"(#!/bin/sh
      cd '{0}'
      echo "$*" >>{1}.calls
      if [ -s {1}.fails ]; then read why <{1}.fails; echo "$why" >&2; exit 1; fi
      {2})";
    EXPECT_FALSE(llvm::sys::fs::setPermissions(
        folder.write(name,
                     llvm::formatv(Script, folder.getPath(), name, body).str()),
        llvm::sys::fs::owner_all));
  }

  ScratchFolder folder;
  std::string oldPath = std::getenv("PATH");
};

} // namespace hilt::test
