// Draws charts as inline SVG, which fills the width that it is given while its
// text keeps its size.
#pragma once

#include "db/report/Findings.h"
#include "db/report/Html.h"

namespace hilt::db::report {

Html drawScatter(const Scatter &scatter, const Chapter &chapter);

/// The first objective of each night's winner.
Html drawTrend(const Chapter &chapter);

/// A box plot for each level of each effect, all on one scale.
Html drawEffects(const Chapter &chapter);

/// A heat map for each unit of TrialRecord::activity. Empty if that is.
Html drawMesh(const llvm::json::Object &activity);

/// A bar for each part of the area or the energy in TrialRecord::costs.
Html drawCosts(const llvm::json::Object &costs, Objective objective);

} // namespace hilt::db::report
