// Prints rows as aligned text, CSV or JSON.
#pragma once

#include "db/Value.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

#include <memory>
#include <vector>

namespace hilt::db {

enum class Format { Table, Csv, Json };

struct Column {
  std::string name;
  /// The text is JSON, which Format::Json nests instead of quoting.
  bool holdsJson = false;
};

/// Needs no more memory for a million rows than for a thousand.
class TableWriter {
public:
  static std::unique_ptr<TableWriter>
  create(Format format, std::vector<Column> columns, llvm::raw_ostream &os);

  virtual ~TableWriter() = default;

  /// `row` has one value for each column.
  virtual void writeRow(llvm::ArrayRef<Value> row) = 0;
  /// Must follow the last row.
  virtual void finish() = 0;
};

} // namespace hilt::db
