// How reports for people spell values.
#pragma once

#include "db/Goal.h"

namespace hilt::db {

/// In the fewest digits that give it back.
std::string spellReal(double value);

/// A string without its quotes, and anything else as JSON.
std::string spell(const llvm::json::Value &value);

/// "hw.lanes=4 sw.chunks=2", in the order of the keys.
std::string spellSettings(const llvm::json::Object &settings);

/// "cycles, area with error <= 0.02".
std::string spellGoal(const Goal &goal);

/// To that many significant digits.
double roundTo(double value, int digits);

/// Keeps the text on one line, and keeps it from steering a terminal.
std::string escapeControls(llvm::StringRef text);

} // namespace hilt::db
