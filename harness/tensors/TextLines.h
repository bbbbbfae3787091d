// The lines of a text file of numbers, as words.
#pragma once

#include "compiler/Support/Status.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace hilt {

/// Takes any line ends, and skips a byte-order mark. All errors are
/// Status::Invalid, and begin with the file and the line.
class TextLines {
public:
  explicit TextLines(llvm::MemoryBufferRef file);

  /// Moves to the next line that has a word, and gives its words; none at the
  /// end. A comment runs from any of `commentMarks` to the end of its line.
  llvm::ArrayRef<llvm::StringRef> next(llvm::StringRef commentMarks = "%#");
  /// How many words next() would give.
  size_t peek() const { return TextLines(*this).next().size(); }
  uint32_t getNumber() const { return number; }

  /// Exact for every integer of 64 bits, and for every double.
  llvm::Expected<long double> parseNumber(llvm::StringRef word) const;
  /// `what` is "the row" or the like.
  llvm::Expected<int64_t> parseInteger(llvm::StringRef word,
                                       const llvm::Twine &what, int64_t least,
                                       int64_t most) const;

  template <typename... Args>
  llvm::Error refuseAt(uint32_t line, const char *format,
                       Args &&...args) const {
    return fail(Status::Invalid, "{0}:{1}: {2}", name, std::max(line, 1U),
                llvm::formatv(format, std::forward<Args>(args)...).str());
  }
  template <typename... Args>
  llvm::Error refuse(const char *format, Args &&...args) const {
    return refuseAt(number, format, std::forward<Args>(args)...);
  }

private:
  llvm::StringRef name;
  llvm::StringRef rest;
  uint32_t number = 0;
  llvm::SmallVector<llvm::StringRef, 8> words;
};

/// For a message: in quotes, printable, and not too long.
std::string quoteWord(llvm::StringRef word);

} // namespace hilt
