#include "harness/tensors/NpyHeader.h"

#include "compiler/Support/Status.h"
#include "compiler/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MathExtras.h"

namespace hilt::npy {
namespace {

constexpr llvm::StringLiteral Magic = "\x93NUMPY";
constexpr size_t VersionBytes = 2;
constexpr size_t MaxRank = 64;

/// `descr` is "<f4" or the like.
llvm::Expected<Dtype> parseDtype(llvm::StringRef descr) {
  const llvm::StringRef code = descr.ltrim("<>|=");
  Dtype dtype;
  if (llvm::is_contained({"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8",
                          "f2", "f4", "f8", "f16", "c8", "c16", "c32"},
                         code) &&
      !code.drop_front().getAsInteger(10, dtype.bytes)) {
    dtype.kind = static_cast<Kind>(code.front());
    return dtype;
  }
  const llvm::StringRef contents =
      llvm::StringSwitch<llvm::StringRef>(code.take_front())
          .Case("O", "pickled Python objects")
          .Cases({"S", "U"}, "strings")
          .Cases({"M", "m"}, "dates or times")
          .Case("V", "raw bytes, as NumPy saves bfloat16")
          .Default("no numbers that hilt knows");
  return fail(Status::Invalid,
              "dtype {0} holds {1}; save an array of numbers, as in "
              "a.astype(np.float32)",
              quote(descr), contents);
}

/// Reads the Python dict of a header.
class HeaderParser {
public:
  explicit HeaderParser(llvm::StringRef text) : text(text), rest(text) {}

  llvm::Expected<Header> parse() {
    llvm::SmallVector<llvm::StringRef> missing{"descr", "fortran_order",
                                               "shape"};
    if (!consume("{"))
      return refuse("'{'");
    while (!missing.empty()) {
      auto *key = llvm::find(missing, parseString());
      if (key == missing.end() || !consume(":"))
        return refuse("the key '" + missing.front() + "'");
      if (llvm::Error error = parseValue(*key))
        return error;
      missing.erase(key);
      consume(",");
    }
    if (!consume("}"))
      return refuse("'}'");
    return header;
  }

private:
  llvm::Error refuse(const llvm::Twine &expected) const {
    return fail(Status::Invalid,
                "malformed header: expected {0} at its byte {1}",
                expected.str(), text.size() - rest.size());
  }

  bool consume(llvm::StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  /// Is empty if no string comes next.
  llvm::StringRef parseString() {
    for (llvm::StringRef mark : {"'", "\""})
      if (consume(mark)) {
        auto [contents, after] = rest.split(mark);
        rest = after;
        return contents;
      }
    return "";
  }

  llvm::Error parseValue(llvm::StringRef key) {
    if (key == "shape")
      return parseShape();
    if (key == "fortran_order") {
      header.isFortranOrder = consume("True");
      if (!header.isFortranOrder && !consume("False"))
        return refuse("True or False");
      return llvm::Error::success();
    }
    if (consume("["))
      return fail(Status::Invalid, "a structured array has no single type; "
                                   "save one field of it, as in a['name']");
    llvm::StringRef descr = parseString();
    header.isBigEndian = descr.starts_with(">");
    return parseDtype(descr).moveInto(header.dtype);
  }

  llvm::Error parseShape() {
    if (!consume("("))
      return refuse("'('");
    while (!consume(")")) {
      int64_t size = 0;
      if (rest.consumeInteger(10, size) || size < 0)
        return refuse("a size");
      if (header.shape.size() == MaxRank)
        return fail(Status::Invalid, "more than {0} dimensions", MaxRank);
      header.shape.push_back(size);
      // Python 2 marked long integers.
      consume("L");
      consume(",");
    }
    return llvm::Error::success();
  }

  llvm::StringRef text;
  llvm::StringRef rest;
  Header header;
};

/// Why a file that lacks the magic string is not read.
llvm::StringRef explainOtherFile(llvm::StringRef file) {
  if (Magic.starts_with(file))
    return file.empty() ? "the file is empty" : "truncated within the header";
  if (file.starts_with("PK"))
    return "not a .npy file but a zip archive, as np.savez and torch.save "
           "write; save the one array with np.save";
  if (file.starts_with("\x80"))
    return "not a .npy file but a pickle; save the array with np.save";
  return "not a .npy file; the name of a Matrix Market or FROSTT file ends in "
         ".mtx or .tns";
}

} // namespace

llvm::Expected<Header> consumeHeader(llvm::StringRef &file) {
  namespace endian = llvm::support::endian;
  auto truncated = [] {
    return fail(Status::Invalid, "truncated within the header");
  };
  if (!file.consume_front(Magic))
    return fail(Status::Invalid, "{0}", explainOtherFile(file));
  if (file.empty())
    return truncated();
  const unsigned version = *file.bytes_begin();
  if (version < 1 || version > 3)
    return fail(Status::Invalid, "unknown .npy format version {0}", version);
  const size_t start = VersionBytes + (version == 1 ? 2 : 4);
  if (file.size() < start)
    return truncated();
  const size_t length = version == 1
                            ? endian::read16le(file.data() + VersionBytes)
                            : endian::read32le(file.data() + VersionBytes);
  if (length > MaxHeaderBytes)
    return fail(Status::Invalid,
                "a header of {0} bytes is over the limit of {1}", length,
                MaxHeaderBytes);
  if (file.size() < start + length)
    return truncated();
  const llvm::StringRef text = file.substr(start, length);
  file = file.drop_front(start + length);
  return HeaderParser(text).parse();
}

void printHeader(Dtype dtype, llvm::ArrayRef<int64_t> shape,
                 llvm::raw_ostream &os) {
  constexpr size_t PrefixBytes = Magic.size() + VersionBytes + sizeof(uint16_t);
  constexpr size_t Alignment = 64;
  std::string header = llvm::formatv(
      "{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': ({3}{4}), }",
      dtype.bytes == 1 ? '|' : '<', llvm::to_underlying(dtype.kind),
      dtype.bytes, llvm::iterator_range(shape), shape.size() == 1 ? "," : "");
  header.resize(llvm::alignTo(PrefixBytes + header.size() + 1, Alignment) -
                    PrefixBytes,
                ' ');
  header.back() = '\n';
  os << Magic << '\1' << '\0';
  llvm::support::endian::write<uint16_t>(os, header.size(),
                                         llvm::endianness::little);
  os << header;
}

} // namespace hilt::npy
