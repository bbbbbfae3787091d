#include "harness/cases/Case.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Key;

TEST(Case, SortsFilesByRoleAndIndex) {
  ScratchFolder folder;
  for (const char *name : {"kernel.mlir", "in_10.npy", "in_2.npy", "out_2.npy",
                           "result_0.npy", "README.md", "out_old/out_1.npy"})
    folder.write(name);
  Case files = unwrap(Case::open(folder.getPath()));
  EXPECT_THAT(files.inputs, ElementsAre(Key(2), Key(10)));
  EXPECT_THAT(files.outputs, ElementsAre(Key(2)));
  EXPECT_THAT(files.results, ElementsAre(Key(0)));
}

TEST(Case, RefusesAFileThatWouldBeSkipped) {
  for (std::string name : {"in_01.npy", "in_a.npy", "out_1.NPY", "Out_1.npy",
                           "result_0.npz", "result_-1.npy", "out_1 (2).npy"}) {
    ScratchFolder folder;
    folder.write("kernel.mlir");
    folder.write(name);
    EXPECT_THAT(getOutcome(Case::open(folder.getPath())),
                HasSubstr(name + ": a case holds .npy or .mtx or .tns files"));
  }
}

TEST(Case, ListsDataSetsInNumericOrder) {
  ScratchFolder folder;
  for (const char *name : {"net/model.onnx", "net/test_data_set_10/input_0.pb",
                           "net/test_data_set_2/output_1.pb"})
    folder.write(name);
  Case files = unwrap(Case::open(folder.getPath("net")));
  ASSERT_EQ(files.dataSets.size(), 2U);
  EXPECT_THAT(files.dataSets[0].results, ElementsAre(Key(1)));
  EXPECT_THAT(files.dataSets[1].path, EndsWith("test_data_set_10"));
  EXPECT_THAT(unwrap(findCases({folder.getPath()})),
              ElementsAre(EndsWith("/net")));
  EXPECT_EQ(getCaseName(files.kernel), "net");
}

TEST(Case, TakesASoleModelOfAnyName) {
  ScratchFolder folder;
  const std::string model = folder.write("resnet-7.onnx");
  EXPECT_EQ(unwrap(Case::open(folder.getPath())).kernel, model);
  folder.write("resnet-12.onnx");
  EXPECT_THAT(getOutcome(Case::open(folder.getPath())), HasSubstr("needs"));
}

TEST(Case, RefusesADataSetThatWouldBeSkipped) {
  for (const char *name :
       {"test_data_set_0/output_0.npz", "test_data_set_0/output_a.pb",
        "test_data_set_old/input_0.pb", "test_data_set_0.npz"}) {
    ScratchFolder folder;
    folder.write("model.onnx");
    folder.write(name);
    EXPECT_THAT(getOutcome(Case::open(folder.getPath())), HasSubstr("such as"));
  }
}

TEST(Case, IsNamedForItsFolderOrKernel) {
  ScratchFolder folder;
  folder.write("v1.2/kernel.mlir");
  for (const char *path : {"v1.2", "v1.2/", "v1.2/.", "v1.2/kernel.mlir"})
    EXPECT_EQ(getCaseName(folder.getPath(path)), "v1.2");
  EXPECT_EQ(getCaseName(folder.write("heat.mlir")), "heat");
}

TEST(FindCases, FindsEachOnceInOrder) {
  ScratchFolder folder;
  for (const char *name :
       {"b/kernel.mlir", "a/deep/kernel.mlir", "c/in_0.npy", "d/notes.txt"})
    folder.write(name);
  ASSERT_FALSE(llvm::sys::fs::create_link("..", folder.getPath("d/loop")));
  EXPECT_THAT(unwrap(findCases({folder.getPath("b"), folder.getPath()})),
              ElementsAre(EndsWith("/b"), EndsWith("/a/deep"), EndsWith("/c")));
}

TEST(FindCases, EveryPathMustHaveOne) {
  ScratchFolder folder;
  folder.write("a/kernel.mlir");
  folder.write("b/notes.txt");
  EXPECT_THAT(getOutcome(findCases({folder.getPath("a"), folder.getPath("b")})),
              HasSubstr("/b: no case here"));
  EXPECT_THAT(getOutcome(findCases({folder.getPath("c")})),
              EndsWith("/c: No such file or directory"));
}

} // namespace
} // namespace hilt::test
