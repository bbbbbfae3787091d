// The [costs] table of a target: what its hardware and its work cost.
#pragma once

#include "compiler/Target/Expression.h"

#include <map>
#include <string>
#include <vector>

namespace hilt {

/// `each` times the product of `factors`.
struct CostTerm {
  double each = 1;
  std::vector<Expression> factors;
};

/// `scale` times the sum of `terms`.
struct CostPart {
  /// How the sum was obtained: "counted", "fitted" or "estimate".
  std::string basis = "estimate";
  double scale = 1;
  std::map<std::string, CostTerm> terms;
};

using CostParts = std::map<std::string, CostPart>;

struct CostModel {
  /// What a factor of energy can read beside the counters: the cycles of the
  /// run, and the area of the mesh in µm².
  static constexpr llvm::StringLiteral CyclesName = "cycles";
  static constexpr llvm::StringLiteral AreaName = "area";

  std::string technology;
  /// Of one tile, in µm². Factors read only hw.* parameters.
  CostParts area;
  /// Of a run on the whole mesh, in pJ.
  CostParts energy;
};

} // namespace hilt
