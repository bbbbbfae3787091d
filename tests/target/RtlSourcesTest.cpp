// The [rtl] table of a target file, and the lists that it names.
#include "compiler/Target/Target.h"
#include "tests/support/Helpers.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Pair;

class RtlTable : public testing::Test {
protected:
  RtlTable() {
    folder.write("base/files.f", "first.sv\nsecond.sv\nunit.sv\ntwo.sv");
    folder.write("base/first.sv", "package first; endpackage");
    folder.write("base/second.sv",
                 "package second; import first::*; endpackage");
    folder.write("base/unit.sv", "// module left\nmodule unit(interface bus);\n"
                                 "  string s = \"module right\";\nendmodule");
    folder.write("base/two.sv",
                 "module left; unit u; endmodule\nmodule right; endmodule");
    folder.write("base.toml", "extends = 'tile'\nrtl.dir = 'base'\n"
                              "rtl.defines = { KEPT = 1, GONE = 2 }");
  }

  auto load(const std::string &rtl) {
    return Target::load(
        folder.write("own.toml", "extends = 'base.toml'\n[rtl]\n" + rtl));
  }

  /// Their paths below the scratch folder.
  std::string listFiles(const std::string &rtl) {
    std::vector<std::string> names;
    for (const auto target = unwrap(load(rtl));
         llvm::StringRef file : target->rtl.files)
      names.push_back(file.split("hilt-test").second.split('/').second.str());
    return llvm::join(names, " ");
  }

  ScratchFolder folder;
};

TEST_F(RtlTable, ASourceReplacesTheFileThatDeclaresItsModule) {
  folder.write(
      "a.sv",
      "\xEF\xBB\xBF/* module left */ module automatic unit;\r\nendmodule");
  folder.write("b.sv", "module added; endmodule");
  EXPECT_EQ(listFiles("sources = ['b.sv', 'a.sv']"),
            "base/first.sv base/second.sv base/two.sv b.sv a.sv");
}

TEST_F(RtlTable, APackageKeepsItsPlaceAndBringsWhatItMayNeed) {
  folder.write("module.sv", "module added; import first::*; endmodule");
  folder.write("new.sv", "package added_pkg; endpackage");
  folder.write("1.sv", "package first; endpackage");
  folder.write("2.sv", "package second; endpackage");
  EXPECT_EQ(listFiles("sources = ['module.sv', '2.sv', 'new.sv', '1.sv']"),
            "new.sv 1.sv 2.sv base/unit.sv base/two.sv module.sv");
}

TEST_F(RtlTable, NoModuleIsLostOrDeclaredTwice) {
  folder.write("a.sv", "module left; endmodule");
  folder.write("b.sv", "module left; endmodule");
  EXPECT_THAT(getOutcome(load("sources = ['a.sv']")),
              EndsWith("two.sv, so 'right' needs a replacement too"));
  EXPECT_THAT(getOutcome(load("sources = ['a.sv', 'b.sv']")),
              EndsWith("declare 'left'"));
  EXPECT_THAT(getOutcome(load("sources = ['c.sv']")),
              HasSubstr("own.toml:3:12: RTL source 'c.sv': No such file"));
  EXPECT_THAT(getOutcome(load("include_dirs = ['a.sv']")),
              HasSubstr("Not a directory"));
}

TEST_F(RtlTable, ASourceThatWouldChangeNothingIsRefused) {
  folder.write("slip.sv", "module unti; endmodule : unti");
  folder.write("other.sv", "module something; endmodule");
  folder.write("right.sv", "module unit; endmodule");
  EXPECT_THAT(getOutcome(load("sources = ['slip.sv', 'other.sv']")),
              EndsWith("no source uses it; did you mean 'unit'?"));
  EXPECT_THAT(getOutcome(load("sources = ['other.sv']")),
              EndsWith("'something' replaces nothing, and no source uses it"));
  EXPECT_EQ(getOutcome(load("sources = ['right.sv', 'other.sv']")), "pass");
}

TEST_F(RtlTable, ANewTopInheritsNoMeshOfOtherTiles) {
  folder.write("top.sv", "module my_tile; endmodule");
  folder.write("mesh.sv", "module mesh; my_tile u_tile; endmodule");
  EXPECT_EQ(
      unwrap(load("sources = ['top.sv']\ntile_top = 'my_tile'"))->rtl.meshTop,
      "");
  EXPECT_EQ(
      unwrap(load("sources = ['top.sv', 'mesh.sv']\ntile_top = 'my_tile'"))
          ->rtl.meshTop,
      "mesh");
}

TEST_F(RtlTable, DefinesAndIncludeFoldersAddUp) {
  folder.write("mine/empty");
  auto target =
      unwrap(load("include_dirs = ['mine']\n"
                  "defines = { GONE = false, ON = true, TEXT = 'a b' }"));
  EXPECT_THAT(target->rtl.includeDirs,
              ElementsAre(EndsWith("/mine"), EndsWith("/base")));
  EXPECT_THAT(
      target->rtl.defines,
      ElementsAre(Pair("KEPT", "1"), Pair("ON", "1"), Pair("TEXT", "a b")));
}

TEST_F(RtlTable, AListTakesTheUsualOptions) {
  folder.write("ip/files.f",
               "\xEF\xBB\xBF# ours\r\n+incdir+a+b\r\n-Ic\r\n"
               "+define+X=1+Y\r\n-DZ=2\r\n-f sub/more.f\r\nlast.sv");
  folder.write("ip/sub/more.f", "inner.sv");
  auto target = unwrap(load("dir = 'ip'"));
  EXPECT_THAT(target->rtl.files, ElementsAre(EndsWith("/ip/sub/inner.sv"),
                                             EndsWith("/ip/last.sv")));
  EXPECT_THAT(target->rtl.includeDirs,
              ElementsAre(EndsWith("/ip"), EndsWith("/ip/a"), EndsWith("/ip/b"),
                          EndsWith("/ip/c")));
  EXPECT_THAT(
      target->rtl.defines,
      testing::IsSupersetOf({Pair("X", "1"), Pair("Y", ""), Pair("Z", "2")}));

  folder.write("ip/files.f", "a.sv\n--timing");
  EXPECT_THAT(getOutcome(load("dir = 'ip'")),
              HasSubstr("files.f:2: expected a source"));
  folder.write("ip/files.f", "-f files.f");
  EXPECT_THAT(getOutcome(load("dir = 'ip'")), HasSubstr("form a cycle"));
}

} // namespace
} // namespace hilt::test
