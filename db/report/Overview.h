// The top of a page: the verdict, the winners, regressions and failures.
#pragma once

#include "db/report/Page.h"
#include "db/report/Widgets.h"

namespace hilt::db::report {

/// Links to chapter n as "#chapter<n>".
Html showOverview(const Findings &findings, const PageOptions &options);

} // namespace hilt::db::report
