#include "harness/tensors/TensorFile.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"
#include "harness/tensors/Elements.h"
#include "harness/tensors/Entries.h"
#include "harness/tensors/Frostt.h"
#include "harness/tensors/MatrixMarket.h"

namespace hilt {

llvm::Expected<Tensor> readTensorFile(llvm::StringRef path,
                                      const TensorType &type,
                                      CheckType checkNpy) {
  if (path.ends_with_insensitive(".gz"))
    return fail(Status::Invalid, "{0}: the file is compressed; unpack it first",
                path);
  const bool isMatrix = path.ends_with_insensitive(".mtx");
  if (!isMatrix && !path.ends_with_insensitive(".tns"))
    return readNpy(path, checkNpy);

  auto file = readFile(path, MaxTensorBytes);
  if (!file)
    return file.takeError();
  llvm::Expected<Tensor> entries =
      isMatrix ? parseMatrixMarket(**file, type) : parseFrostt(**file, type);
  if (!entries || type.format)
    return entries;
  if (llvm::Error error = checkSizeLimit(entries->type))
    return fail(Status::Invalid, "{0}: as a dense tensor, {1}", path,
                llvm::toString(std::move(error)));
  return toDense(*entries);
}

llvm::Error addPath(llvm::StringRef path, llvm::Error cause) {
  return fail(Status::Invalid, "{0}: {1}", path,
              llvm::toString(std::move(cause)));
}

llvm::StringRef getFileEnding(const Tensor &tensor) {
  if (!tensor.isSparse())
    return ".npy";
  return tensor.type.shape.size() == 2 ? ".mtx" : ".tns";
}

llvm::Error writeTensorFile(llvm::StringRef path, const Tensor &tensor) {
  const llvm::StringRef ending = getFileEnding(tensor);
  auto *print = ending == ".npy"   ? printNpy
                : ending == ".mtx" ? printMatrixMarket
                                   : printFrostt;
  return writeFile(path, [&](llvm::raw_ostream &os) { print(tensor, os); });
}

} // namespace hilt
