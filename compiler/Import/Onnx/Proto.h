// Reads protobuf files.
#pragma once

#include "llvm/Support/Error.h"

#include <google/protobuf/message.h>

namespace hilt::onnx_import {

/// Of a file, and of all tensors that it stands for.
constexpr uint64_t MaxModelBytes = uint64_t(1) << 30;

/// Reads the text format if `path` ends in .txtpb, and else the binary one.
/// `what` is for messages: "model".
llvm::Error readMessage(llvm::StringRef path, llvm::StringRef what,
                        google::protobuf::Message &message);

} // namespace hilt::onnx_import
