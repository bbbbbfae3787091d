#include "compiler/Support/Suggest.h"
#include "compiler/Support/Toml.h"
#include "tests/support/Helpers.h"

#include "compiler/Support/Text.h"
#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Text, QuotesOnlyTheWordsThatAShellWouldChange) {
  EXPECT_EQ(joinForShell({"hw.mesh=2x2", "", "it's $x"}),
            R"(hw.mesh=2x2 '' 'it'\''s $x')");
}

TEST(Suggest, NamesTheNearestOrListsAll) {
  const std::vector<llvm::StringRef> known{"hw.lanes", "hw.mesh"};
  EXPECT_EQ(suggest("hw.lnaes", known), "did you mean 'hw.lanes'?");
  EXPECT_EQ(suggest("HW.MESH", known), "did you mean 'hw.mesh'?");
  EXPECT_EQ(suggest("mesh", known), "did you mean 'hw.mesh'?");
  EXPECT_EQ(suggest("colour", known), "expected one of: hw.lanes, hw.mesh");
}

TEST(Files, RefusesWhatIsMissingIrregularOrTooLarge) {
  ScratchFolder folder;
  std::string path = folder.write("four", "1234");
  EXPECT_EQ(unwrap(readFile(path, 4))->getBuffer(), "1234");
  EXPECT_THAT(getOutcome(readFile(path, 3)), EndsWith("the limit is 3"));
  EXPECT_THAT(getOutcome(readFile(folder.getPath(), 4)),
              EndsWith("not a regular file"));
  EXPECT_THAT(getOutcome(readFile(folder.getPath("none"), 4)),
              EndsWith("none: No such file or directory"));
}

TEST(Files, TellsABadPathFromAFullDisk) {
  ScratchFolder folder;
  auto write = [](llvm::raw_ostream &os) { os << "text"; };
  EXPECT_THAT(getOutcome(writeFile(folder.getPath("no/file"), write)),
              StartsWith("invalid: cannot write"));
  EXPECT_THAT(getOutcome(writeFile("/dev/full", write)),
              StartsWith("error: cannot write"));
}

class Toml : public testing::Test {
protected:
  llvm::Expected<toml::table> load(llvm::StringRef text) {
    return loadToml(folder.write("f.toml", text));
  }

  ScratchFolder folder;
};

TEST_F(Toml, ErrorsGiveThePlace) {
  EXPECT_THAT(getOutcome(load("a = 1\nb = = 2\n")), HasSubstr("f.toml:2:5: "));
  toml::table table = unwrap(load("\nnmae = [1, 'x']\n"));
  EXPECT_THAT(getOutcome(checkKeys(table, {"name"})),
              EndsWith("f.toml:2:1: unknown key 'nmae'; did you mean 'name'?"));
  EXPECT_THAT(getOutcome(requireKeys(table, {"name"})),
              EndsWith("missing key 'name'"));
  std::vector<int64_t> values;
  EXPECT_THAT(getOutcome(readKey(table, "nmae", values)),
              EndsWith(":2:12: 'nmae': expected an integer, found a string"));
}

TEST_F(Toml, DottedAndQuotedKeysAreOne) {
  toml::table table = unwrap(load("sw.b = 1\n\"hw.z\" = 2\n[hw]\na = 3\n"));
  std::vector<std::string> names;
  for (const TomlEntry &entry : unwrap(flattenKeys(table)))
    names.push_back(entry.name);
  EXPECT_THAT(names, ElementsAre("sw.b", "hw.z", "hw.a"));

  table = unwrap(load("hw.a = 1\n\"hw.a\" = 2\n"));
  EXPECT_THAT(getOutcome(flattenKeys(table)),
              EndsWith(":2:10: 'hw.a' is given twice"));
}

TEST_F(Toml, DeepNestingIsRefused) {
  auto dotted = [](size_t parts) {
    return llvm::join(std::vector<std::string>(parts, "a"), ".") + " = 1";
  };
  EXPECT_THAT(getOutcome(load("a = " + std::string(100'000, '['))),
              HasSubstr("exceeded maximum nested value depth"));
  EXPECT_THAT(getOutcome(load(dotted(100'000))), HasSubstr("20000 dots"));
  for (const std::string &text :
       {dotted(257), dotted(20'000), "a = [{" + dotted(20'000) + "}]"})
    EXPECT_THAT(getOutcome(load(text)), EndsWith("nested more than 256 deep"));
  toml::table deepest = unwrap(load(dotted(256)));
  EXPECT_THAT(getOutcome(flattenKeys(deepest)),
              EndsWith("a name has more than 16 parts"));
}

} // namespace
} // namespace hilt::test
