#include "harness/tensors/Npy.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"
#include "harness/tensors/Elements.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MathExtras.h"

namespace hilt {
namespace {

constexpr llvm::StringLiteral Magic = "\x93NUMPY";
constexpr size_t MaxHeaderBytes = 1 << 16;
constexpr size_t MaxRank = 64;

struct Dtype {
  /// NumPy's letter: b for bool, i, u or f.
  char kind = 0;
  unsigned bytes = 0;
  bool bigEndian = false;
};

struct Header {
  Dtype dtype;
  bool fortranOrder = false;
  llvm::SmallVector<int64_t, 4> shape;
};

Dtype getDtype(ElementType element) {
  if (element == ElementType::Bool)
    return {'b', 1};
  if (isUnsigned(element))
    return {'u', getByteSize(element)};
  return {isFloat(element) ? 'f' : 'i', getByteSize(element)};
}

/// Only float16 has no type of its own.
ElementType toElementType(Dtype dtype) {
  using enum ElementType;
  for (ElementType element : {Bool, I8, I16, I32, I64, U8, U16, U32, U64, F64})
    if (Dtype other = getDtype(element);
        other.kind == dtype.kind && other.bytes == dtype.bytes)
      return element;
  return F32;
}

/// In the manner of a TensorType: "4x8xui16".
std::string describe(const Header &header) {
  std::string text;
  for (int64_t size : header.shape)
    text += std::to_string(size) + "x";
  auto [kind, bytes, bigEndian] = header.dtype;
  if (kind == 'b')
    return text + "i1";
  return text + kind + (kind == 'u' ? "i" : "") + std::to_string(8 * bytes);
}

std::optional<Dtype> parseDtype(llvm::StringRef text) {
  bool bigEndian = text.starts_with(">");
  text = text.ltrim("<>|=");
  if (!llvm::is_contained({"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8",
                           "f2", "f4", "f8"},
                          text))
    return std::nullopt;
  return Dtype{text[0], static_cast<unsigned>(text[1] - '0'), bigEndian};
}

/// Reads the Python dict of a header. Errors give the cause alone.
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
      header.fortranOrder = consume("True");
      if (!header.fortranOrder && !consume("False"))
        return refuse("True or False");
      return llvm::Error::success();
    }
    llvm::StringRef descr = consume("[") ? "structured" : parseString();
    std::optional<Dtype> dtype = parseDtype(descr);
    if (!dtype)
      return fail(Status::Invalid,
                  "dtype '{0}' is not a bool, an integer or a float of at most "
                  "64 bits",
                  descr.take_front(32));
    header.dtype = *dtype;
    return llvm::Error::success();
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

uint64_t loadBits(llvm::StringRef bytes, bool bigEndian) {
  uint64_t bits = 0;
  for (size_t i = 0; i < bytes.size(); ++i)
    bits =
        bits << 8 | bytes.bytes_begin()[bigEndian ? i : bytes.size() - 1 - i];
  return bits;
}

/// Leaves the elements in `rest`.
llvm::Expected<Header> consumeHeader(llvm::StringRef &rest) {
  if (!rest.consume_front(Magic) || rest.size() < 2)
    return fail(Status::Invalid, "not a .npy file; the name of a Matrix Market "
                                 "or FROSTT file ends in .mtx or .tns");
  unsigned version = rest.bytes_begin()[0];
  if (version < 1 || version > 3)
    return fail(Status::Invalid, "unknown .npy format version {0}", version);
  llvm::StringRef field = rest.substr(2, version == 1 ? 2 : 4);
  uint64_t length = loadBits(field, /*bigEndian=*/false);
  rest = rest.drop_front(2 + field.size());
  if (length > MaxHeaderBytes)
    return fail(Status::Invalid,
                "a header of {0} bytes is over the limit of {1}", length,
                MaxHeaderBytes);
  if (rest.empty() || length > rest.size())
    return fail(Status::Invalid, "truncated within the header");
  llvm::StringRef text = rest.take_front(length);
  rest = rest.drop_front(length);
  return HeaderParser(text).parse();
}

/// MLIR's integers are signless, so signed and unsigned files both serve.
bool holds(Dtype dtype, ElementType element) {
  Dtype wanted = getDtype(element);
  return dtype.bytes == wanted.bytes &&
         (dtype.kind == wanted.kind ||
          (dtype.kind == 'u' && wanted.kind == 'i'));
}

/// Where a column-major array keeps the element with this row-major index.
int64_t toColumnMajor(llvm::ArrayRef<int64_t> shape, int64_t index) {
  int64_t result = 0;
  for (int64_t size : llvm::reverse(shape)) {
    result = result * size + index % size;
    index /= size;
  }
  return result;
}

Tensor readElements(const Header &header, llvm::StringRef data,
                    const TensorType &type) {
  auto [kind, bytes, bigEndian] = header.dtype;
  Tensor tensor = createZeros(type);
  for (int64_t i = 0, count = type.getNumElements(); i < count; ++i) {
    int64_t source = header.fortranOrder ? toColumnMajor(type.shape, i) : i;
    uint64_t bits = loadBits(data.substr(source * bytes, bytes), bigEndian);
    if (kind == 'f' && bytes == 2)
      setFloat(tensor, i,
               llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(16, bits))
                   .convertToFloat());
    else // A true bool's byte may be any value but zero.
      setBits(tensor, i, kind == 'b' ? bits != 0 : bits);
  }
  return tensor;
}

/// Without `wanted`, any array will do.
llvm::Expected<Tensor> parseContents(llvm::StringRef data,
                                     const TensorType *wanted) {
  llvm::Expected<Header> header = consumeHeader(data);
  if (!header)
    return header.takeError();
  if (wanted && (!holds(header->dtype, wanted->element) ||
                 !allowsShape(*wanted, header->shape)))
    return fail(Status::Invalid, "expected {0}, found {1}", toString(*wanted),
                describe(*header));
  TensorType type{wanted ? wanted->element : toElementType(header->dtype),
                  header->shape};
  if (!isWithinSizeLimit(type))
    return fail(Status::Invalid, "{0} is over the limit of {1} bytes",
                toString(type), MaxTensorBytes);
  uint64_t needed = type.getNumElements() * header->dtype.bytes;
  if (data.size() != needed)
    return fail(Status::Invalid,
                "{0}: {1} takes {2} bytes, and the file has {3}",
                data.size() < needed ? "truncated" : "too long",
                describe(*header), needed, data.size());
  return readElements(*header, data, type);
}

llvm::Expected<Tensor> parseFile(llvm::MemoryBufferRef file,
                                 const TensorType *wanted) {
  llvm::Expected<Tensor> tensor = parseContents(file.getBuffer(), wanted);
  if (!tensor)
    return fail(Status::Invalid, "{0}: {1}", file.getBufferIdentifier(),
                llvm::toString(tensor.takeError()));
  return tensor;
}

llvm::Expected<Tensor> readArray(llvm::StringRef path,
                                 const TensorType *wanted) {
  auto file = readFile(path, MaxTensorBytes + 2 * MaxHeaderBytes);
  if (!file)
    return file.takeError();
  return parseFile(**file, wanted);
}

} // namespace

llvm::Expected<Tensor> parseNpy(llvm::MemoryBufferRef file,
                                const TensorType &type) {
  return parseFile(file, &type);
}

llvm::Expected<Tensor> readNpy(llvm::StringRef path, const TensorType &type) {
  return readArray(path, &type);
}

llvm::Expected<Tensor> readNpy(llvm::StringRef path) {
  return readArray(path, nullptr);
}

void printNpy(const Tensor &tensor, llvm::raw_ostream &os) {
  constexpr size_t PrefixBytes = Magic.size() + 4;
  constexpr size_t Alignment = 64;
  Dtype dtype = getDtype(tensor.type.element);
  llvm::ArrayRef<int64_t> shape = tensor.type.shape;
  std::string header = llvm::formatv(
      "{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': ({3}{4}), }",
      dtype.bytes == 1 ? '|' : '<', dtype.kind, dtype.bytes,
      llvm::iterator_range(shape), shape.size() == 1 ? "," : "");
  header.resize(llvm::alignTo(PrefixBytes + header.size() + 1, Alignment) -
                    PrefixBytes,
                ' ');
  header.back() = '\n';
  os << Magic << '\1' << '\0';
  llvm::support::endian::write<uint16_t>(os, header.size(),
                                         llvm::endianness::little);
  os << header << llvm::toStringRef(tensor.bytes);
}

} // namespace hilt
