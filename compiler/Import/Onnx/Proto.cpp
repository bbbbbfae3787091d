#include "compiler/Import/Onnx/Proto.h"

#include "compiler/Import/Onnx/Graph.h"
#include "compiler/Support/Files.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace hilt::onnx_import {

namespace {
struct FirstTextError final : google::protobuf::io::ErrorCollector {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  void RecordError(int line, int column, absl::string_view message) override {
#else
  void AddError(int line, int column, const std::string &message) override {
#endif
    if (text.empty())
      text = llvm::formatv("{0}:{1}: {2}", line + 1, column + 1, message);
  }
  std::string text;
};
} // namespace

Error readMessage(StringRef path, StringRef what,
                  google::protobuf::Message &message) {
  Expected<std::unique_ptr<llvm::MemoryBuffer>> file =
      readFile(path, MaxModelBytes);
  if (!file)
    return file.takeError();
  StringRef contents = (*file)->getBuffer();

  if (path.ends_with_insensitive(".txtpb")) {
    constexpr int MaxNesting = 100;
    contents.consume_front("\xEF\xBB\xBF");
    FirstTextError error;
    google::protobuf::TextFormat::Parser parser;
    parser.RecordErrorsTo(&error);
    parser.SetRecursionLimit(MaxNesting);
    if (!parser.ParseFromString(contents.str(), &message))
      return fail(Status::Invalid, "{0}:{1}", path, error.text);
  } else if (!message.ParseFromArray(contents.data(), contents.size())) {
    return failAt(path, "is not an ONNX {0}, or is truncated or damaged", what);
  }
  return Error::success();
}

} // namespace hilt::onnx_import
