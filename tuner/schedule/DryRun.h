// What a sweep would do, without doing it.
#pragma once

#include "tuner/search/Search.h"

namespace hilt {

/// Lists the points that are known beforehand, which of them the database has,
/// and the models that the others need. `database` is null if there is none
/// yet. Uses up the searches.
llvm::Error printDryRun(const Sweep &sweep,
                        llvm::MutableArrayRef<Search> searches,
                        db::Database *database, llvm::raw_ostream &os);

} // namespace hilt
