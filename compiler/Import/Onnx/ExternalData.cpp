#include "compiler/Import/Onnx/ExternalData.h"

#include "compiler/Import/Onnx/Graph.h"
#include "compiler/Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace hilt::onnx_import {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// The real folders of a file's name and of its contents, ending in a slash.
static llvm::SmallVector<std::string, 2> getFolders(StringRef file) {
  llvm::SmallVector<std::string, 2> folders;
  llvm::SmallString<128> real;
  if (!fs::real_path(joinPath(path::parent_path(file), "."), real))
    folders.push_back(joinPath(real, "/"));
  if (!fs::real_path(file, real))
    folders.push_back(joinPath(path::parent_path(real), "/"));
  return folders;
}

Expected<std::string> ExternalData::find(StringRef location, StringRef place) {
  llvm::SmallString<128> relative(location);
  path::remove_dots(relative, /*remove_dot_dot=*/true);
  if (path::is_absolute(relative) || *path::begin(relative) == "..")
    return failAt(place, "its external data {0} is outside the model's folder",
                  quote(location));

  const auto folders = getFolders(modelPath);
  std::error_code code = make_error_code(std::errc::no_such_file_or_directory);
  llvm::SmallString<128> file;
  for (const std::string &folder : folders)
    if (code)
      code = fs::real_path(folder + relative, file);
  if (code)
    return failAt(place, "cannot read its external data {0}: {1}",
                  quote(location), code.message());
  if (llvm::none_of(folders,
                    [&](StringRef folder) { return file.starts_with(folder); }))
    return failAt(place,
                  "its external data {0} is a link to {1}, which is outside "
                  "the model's folder",
                  quote(location), file);
  return files[std::string(relative)] = std::string(file);
}

Expected<std::vector<uint8_t>>
ExternalData::read(const onnx::TensorProto &tensor, uint64_t size,
                   StringRef place) {
  StringRef location;
  uint64_t offset = 0, length = size;
  for (const onnx::StringStringEntryProto &entry : tensor.external_data()) {
    const StringRef key = entry.key(), value = entry.value();
    if (key == "location")
      location = value;
    else if ((key == "offset" || key == "length") &&
             value.getAsInteger(10, key == "offset" ? offset : length))
      return failAt(place, "the {0} of its external data is {1}", key,
                    quote(value));
  }
  if (location.empty())
    return failAt(place, "its external data has no location");
  if (length != size)
    return failAt(place, "its external data has {0} bytes, but {1} are needed",
                  length, size);

  Expected<std::string> file = find(location, place);
  if (!file)
    return file.takeError();
  fs::file_status status;
  if (fs::status(*file, status) || !is_regular_file(status))
    return failAt(place, "its external data {0} is not a regular file",
                  quote(location));
  if (offset > status.getSize() || size > status.getSize() - offset)
    return failAt(place,
                  "its external data {0} is truncated: it has {1} bytes, and "
                  "{2} are needed at offset {3}",
                  quote(location), status.getSize(), size, offset);
  auto slice = llvm::MemoryBuffer::getFileSlice(*file, size, offset);
  if (!slice)
    return failAt(place, "cannot read its external data {0}: {1}",
                  quote(location), slice.getError().message());
  return std::vector<uint8_t>((*slice)->getBufferStart(),
                              (*slice)->getBufferEnd());
}

std::vector<std::string> ExternalData::getFiles() const {
  const auto paths = llvm::make_second_range(files);
  return {paths.begin(), paths.end()};
}

} // namespace hilt::onnx_import
