#include "db/text/TableWriter.h"

#include "db/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

#include "compiler/Support/Text.h"
#include <cmath>

namespace hilt::db {
namespace {

bool isNumber(const Value &value) {
  return std::holds_alternative<int64_t>(value) ||
         std::holds_alternative<double>(value);
}

/// Spells a value in UTF-8, before any quoting. Numbers are valid in JSON.
struct Speller {
  std::string operator()(Null) const { return ""; }
  std::string operator()(int64_t value) const { return std::to_string(value); }
  std::string operator()(double value) const {
    // As in SQLite, which has no NaN. Parsers read it back as infinity.
    if (std::isinf(value))
      return value < 0 ? "-9e999" : "9e999";
    return spellReal(value);
  }
  std::string operator()(const std::string &text) const { return toUtf8(text); }
  std::string operator()(const Blob &blob) const {
    return llvm::toHex(blob.bytes, /*LowerCase=*/true);
  }
};

std::string toText(const Value &value) { return std::visit(Speller(), value); }

std::vector<Value> getNames(llvm::ArrayRef<Column> columns) {
  std::vector<Value> names;
  for (const Column &column : columns)
    names.emplace_back(column.name);
  return names;
}

/// Numbers go to the right, and each row takes one line.
class AlignedWriter final : public TableWriter {
public:
  AlignedWriter(llvm::ArrayRef<Column> columns, llvm::raw_ostream &os)
      : os(os), layout(columns.size()) {
    writeRow(getNames(columns));
  }

  void writeRow(llvm::ArrayRef<Value> row) override {
    std::vector<std::string> &cells = pending.emplace_back();
    for (auto [value, column] : llvm::zip_equal(row, layout)) {
      cells.push_back(escapeControls(toText(value)));
      column.width = std::max(column.width, getWidth(cells.back()));
      column.alignRight |= isNumber(value);
    }
    if (pending.size() == RowsPerBatch)
      finish();
  }

  void finish() override {
    for (const std::vector<std::string> &cells : pending) {
      std::string line;
      for (auto [cell, column] : llvm::zip_equal(cells, layout)) {
        std::string padding(column.width - getWidth(cell), ' ');
        line += column.alignRight ? padding + cell : cell + padding;
        line += "  ";
      }
      os << llvm::StringRef(line).rtrim(' ') << '\n';
    }
    pending.clear();
  }

private:
  /// Columns can widen from one batch to the next.
  static constexpr size_t RowsPerBatch = 1000;

  struct ColumnLayout {
    size_t width = 0;
    bool alignRight = false;
  };

  static size_t getWidth(llvm::StringRef text) {
    int width = llvm::sys::unicode::columnWidthUTF8(text);
    return width < 0 ? text.size() : width;
  }

  llvm::raw_ostream &os;
  std::vector<ColumnLayout> layout;
  std::vector<std::vector<std::string>> pending;
};

/// Quotes as RFC 4180 does. NULL is an empty field, and empty text is "".
class CsvWriter final : public TableWriter {
public:
  CsvWriter(llvm::ArrayRef<Column> columns, llvm::raw_ostream &os) : os(os) {
    writeRow(getNames(columns));
  }

  void writeRow(llvm::ArrayRef<Value> row) override {
    llvm::interleave(
        row, os, [&](const Value &value) { writeField(value); }, ",");
    os << '\n';
  }

  void finish() override {}

private:
  /// Whether a spreadsheet would run the text rather than show it.
  static bool looksLikeFormula(llvm::StringRef text) {
    double number = 0;
    return text.find_first_of("=+-@") == 0 && !llvm::to_float(text, number);
  }

  void writeField(const Value &value) {
    if (std::holds_alternative<Null>(value))
      return;
    std::string text = toText(value);
    if (looksLikeFormula(text))
      text.insert(0, "'");
    if (!text.empty() && text.find_first_of(",\"\r\n") == std::string::npos) {
      os << text;
      return;
    }
    os << '"' << llvm::join(llvm::split(text, '"'), "\"\"") << '"';
  }

  llvm::raw_ostream &os;
};

/// An array with one object to a line.
class JsonWriter final : public TableWriter {
public:
  JsonWriter(std::vector<Column> columns, llvm::raw_ostream &os)
      : os(os), columns(std::move(columns)) {
    // A parser would keep only one of two members with the same name.
    llvm::StringSet<> taken;
    for (Column &column : this->columns) {
      std::string name = toText(column.name);
      column.name = name;
      for (unsigned n = 1; !taken.insert(column.name).second; ++n)
        column.name = name + ":" + std::to_string(n);
    }
  }

  void writeRow(llvm::ArrayRef<Value> row) override {
    os << (std::exchange(isEmpty, false) ? "[\n" : ",\n");
    llvm::json::OStream json(os);
    json.objectBegin();
    for (auto [value, column] : llvm::zip_equal(row, columns)) {
      json.attributeBegin(column.name);
      if (std::holds_alternative<Null>(value))
        json.value(nullptr);
      else if (isNumber(value) || column.holdsJson)
        json.rawValue(toText(value));
      else
        json.value(toText(value));
      json.attributeEnd();
    }
    json.objectEnd();
  }

  void finish() override { os << (isEmpty ? "[]\n" : "\n]\n"); }

private:
  llvm::raw_ostream &os;
  std::vector<Column> columns;
  bool isEmpty = true;
};

} // namespace

std::unique_ptr<TableWriter> TableWriter::create(Format format,
                                                 std::vector<Column> columns,
                                                 llvm::raw_ostream &os) {
  switch (format) {
  case Format::Table:
    return std::make_unique<AlignedWriter>(columns, os);
  case Format::Csv:
    return std::make_unique<CsvWriter>(columns, os);
  case Format::Json:
    return std::make_unique<JsonWriter>(std::move(columns), os);
  }
  llvm_unreachable("unknown format");
}

} // namespace hilt::db
