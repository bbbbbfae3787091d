// What may come next on a command line that is being typed.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <CLI/CLI.hpp>

#include <string>
#include <vector>

namespace hilt {

struct Candidate {
  std::string word;
  std::string help;
};

/// The words that could take the place of the last one of `line`, which starts
/// with the program's name. With none, the shell completes the name of a file.
std::vector<Candidate> complete(const CLI::App &app, llvm::StringRef line);

/// The subcommands that --help lists.
std::vector<const CLI::App *> getVisibleCommands(const CLI::App &command);

} // namespace hilt
