// Whole models: their files, their signatures, and chains of nodes.

#include "tests/import/Models.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

using namespace hilt;
using namespace hilt::test;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

namespace {
class ModelFile : public testing::Test {
protected:
  llvm::Expected<OnnxModel> load(const std::string &graph) {
    return OnnxModel::load(folder.write(
        "m.txtpb", "opset_import { version: 13 } graph { " + graph + " }"));
  }
  llvm::Expected<OnnxTensor> loadTensor(llvm::StringRef text) {
    return OnnxTensor::load(folder.write("model/t.txtpb", text));
  }
  llvm::Expected<OnnxTensor> loadExternal(const std::string &location,
                                          const std::string &key = "offset",
                                          const std::string &value = "1") {
    return loadTensor("data_type: 2 dims: 2 data_location: EXTERNAL "
                      "external_data { key: 'location' value: '" +
                      location + "' } external_data { key: '" + key +
                      "' value: '" + value + "' }");
  }

  ScratchFolder folder;
};
} // namespace

static std::string declare(const std::string &port, const std::string &name,
                           const std::string &type) {
  return port + " { name: '" + name + "' type { tensor_type { " + type +
         " } } } ";
}

//===----------------------------------------------------------------------===//
// Files
//===----------------------------------------------------------------------===//

TEST_F(ModelFile, TensorsAreDecoded) {
  const OnnxTensor half = unwrap(
      loadTensor("name: 'h' data_type: 10 dims: 2 int32_data: [0x3e00, 1]"));
  EXPECT_EQ(spell(half.tensor), "f32[2] 1.5 5.9605e-08");
  EXPECT_EQ(half.name, "h");
  EXPECT_EQ(
      spell(unwrap(loadTensor(R"(data_type: 16 raw_data: '\x20\xc0')")).tensor),
      "f32[] -2.5");
  const OnnxTensor flags =
      unwrap(loadTensor(R"(data_type: 9 dims: 2 raw_data: '\0\2')"));
  EXPECT_EQ(spell(flags.tensor), "i1[2] 0 1");
}

TEST_F(ModelFile, BadTensorsAreRefused) {
  const std::pair<const char *, const char *> cases[] = {
      {"", "t.txtpb: is not an ONNX tensor"},
      {"dims: x", "t.txtpb:1:7: Expected integer"},
      {"data_type: 22", "element type int4 is not supported"},
      {"data_type: 1 dims: -2", "shape [-2] has a negative size"},
      {"data_type: 1 dims: [4294967296, 4294967296]", "above the limit"},
      {"data_type: 1 dims: 1073741824", "above the limit of 1073741824 bytes"},
      {"data_type: 1 raw_data: 'abc'", "raw_data has 3 bytes, but 4 are"},
      {"data_type: 1 int32_data: 1", "has 0 values, but 1 are needed"},
      {"data_type: 1 data_location: EXTERNAL", "has no location"}};
  for (auto [text, message] : cases)
    EXPECT_THAT(getOutcome(loadTensor(text)), HasSubstr(message));
}

TEST_F(ModelFile, ExternalDataStaysInItsFolder) {
  folder.write("model/data/w", "abc");
  const std::string other = folder.write("model2/w", "xyz");
  ASSERT_FALSE(llvm::sys::fs::create_link(other, folder.getPath("model/link")));
  EXPECT_EQ(spell(unwrap(loadExternal("data/w")).tensor), "ui8[2] 98 99");

  for (const std::string &location : Strings{"../model2/w", other, "link"})
    EXPECT_THAT(getOutcome(loadExternal(location)),
                EndsWith("is outside the model's folder"));
  EXPECT_THAT(getOutcome(loadExternal("none")), HasSubstr("cannot read its"));
  EXPECT_THAT(getOutcome(loadExternal("data")),
              EndsWith("is not a regular file"));
  EXPECT_THAT(getOutcome(loadExternal("data/w", "offset", "2")),
              EndsWith("it has 3 bytes, and 2 are needed at offset 2"));
  EXPECT_THAT(getOutcome(loadExternal("data/w", "offset", "-1")),
              EndsWith("the offset of its external data is '-1'"));
  EXPECT_THAT(getOutcome(loadExternal("data/w", "length", "3")),
              EndsWith("has 3 bytes, but 2 are needed"));
}

TEST_F(ModelFile, ALinkedModelHasTwoFolders) {
  const std::string tensor =
      folder.write("blobs/1", "data_type: 2 data_location: EXTERNAL "
                              "external_data { key: 'location' value: 'w' }");
  auto load = [&](const std::string &snapshot, const std::string &data) {
    folder.write(snapshot + "/README");
    const std::string link = folder.getPath(snapshot + "/t.txtpb");
    EXPECT_FALSE(llvm::sys::fs::create_link(tensor, link));
    if (!data.empty())
      EXPECT_FALSE(
          llvm::sys::fs::create_link(data, folder.getPath(snapshot + "/w")));
    llvm::Expected<OnnxTensor> file = OnnxTensor::load(link);
    return file ? spell(file->tensor) : getOutcome(file.takeError());
  };
  folder.write("blobs/w", "b");
  EXPECT_EQ(load("both", folder.write("blobs/2", "a")), "ui8[] 97");
  EXPECT_EQ(load("model-only", ""), "ui8[] 98");
  EXPECT_THAT(load("astray", folder.write("blobs2/3", "c")),
              EndsWith("blobs2/3, which is outside the model's folder"));
}

TEST_F(ModelFile, ItsDataFilesAreListed) {
  folder.write("w", "a");
  EXPECT_THAT(unwrap(load("initializer { name: 'w' data_type: 2 data_location: "
                          "EXTERNAL external_data { key: 'location' value: 'w' "
                          "} } output { name: 'w' }"))
                  .getDataFiles()
                  .vec(),
              ElementsAre(EndsWith("/w")));
}

TEST_F(ModelFile, SparseConstantsBecomeDense) {
  auto translate = [&](llvm::StringRef indices) {
    llvm::Expected<OnnxModel> model =
        load("sparse_initializer { dims: [2, 2] values { name: 's' " +
             toProto("i8[1] 7") + " } indices { " + toProto(indices) +
             " } } output { name: 's' }");
    return model ? unwrap(model->translate({})).mlir
                 : getOutcome(model.takeError());
  };
  EXPECT_THAT(translate("i64[1] 1"), HasSubstr("[[0, 7], [0, 0]]"));
  EXPECT_THAT(translate("i64[1,2] 1 0"), HasSubstr("[[0, 0], [7, 0]]"));
  EXPECT_THAT(translate("i64[1,2] 0 2"), EndsWith("index 2 is outside [0, 2)"));
  EXPECT_THAT(translate("i32[1] 1"), EndsWith("are 1xi32, but must be 1xi64"));
}

TEST_F(ModelFile, EveryTruncationIsRefused) {
  // graph { initializer { data_type: 2 name: 'w' raw_data: 'z' }
  //         output { name: 'w' } }
  const std::string whole = "\x3a\x0f\x2a\x08\x10\x02\x42\x01w\x4a\x01z"
                            "\x62\x03\x0a\x01w";
  for (size_t size = 0; size <= whole.size(); ++size) {
    const std::string path = folder.write("m.onnx", whole.substr(0, size));
    EXPECT_THAT(
        getOutcome(OnnxModel::load(path)),
        testing::StartsWith(size < whole.size() ? "invalid: " + path : "pass"));
  }
}

TEST_F(ModelFile, MalformedGraphsAreRefused) {
  const std::string x = declare("input", "x", "elem_type: 1");
  const std::string w = "initializer { name: 'w' } ";
  auto relu = [](const std::string &input, const std::string &output) {
    return "node { op_type: 'Relu' input: '" + input + "' output: '" + output +
           "' } ";
  };
  const std::pair<std::string, std::string> cases[] = {
      {relu("a", "b") + relu("b", "a") + "output { name: 'a' }",
       "node 1 (Relu): the graph has a cycle through its input 'b'"},
      {relu("a", "a") + "output { name: 'a' }", "has a cycle"},
      {relu("a\\n", "b"), "reads 'a?', which nothing defines"},
      {x + relu("x", "x"), "defines 'x' a second time"},
      {x + x, "two inputs are named 'x'"},
      {w + w, "two initializers are named 'w'"},
      {x, "the graph has no outputs"},
      {"output { name: 'y' }", "nothing defines output 'y'"},
      {declare("input", "x", "elem_type: 8"),
       "input 'x': element type string is not supported"},
      {declare("input", "x", "elem_type: 1 shape { dim { dim_value: -5 } }"),
       "input 'x': shape [-5] has a negative size"},
      {"input { name: 'x' type { sequence_type {} } }", "only dense tensors"},
      {"node { op_type: 'QLinearAdd' domain: 'com.microsoft' }",
       "imports no opset of domain 'com.microsoft'"}};
  for (const auto &[graph, message] : cases)
    EXPECT_THAT(getOutcome(load(graph)), HasSubstr(message));
}

TEST_F(ModelFile, NodesAreSorted) {
  const OnnxModel model = unwrap(load(R"(
      node { op_type: 'Add' input: ['b', 'a'] output: 'y' }
      node { op_type: 'Mul' input: ['a', 'a'] output: 'b' }
      node { op_type: 'Constant' output: 'a'
             attribute { name: 'value_int' i: 3 } }
      output { name: 'y' })"));
  const OnnxTranslation translation = unwrap(model.translate({}));
  EXPECT_THAT(translation.mlir, HasSubstr("dense<12>"));
  EXPECT_THAT(translation.remarks,
              ElementsAre(HasSubstr("not in topological order")));
}

//===----------------------------------------------------------------------===//
// Signatures
//===----------------------------------------------------------------------===//

TEST_F(ModelFile, InputsDecideShapesThroughAllButShape) {
  const OnnxModel model = unwrap(load(
      declare("input", "x",
              "elem_type: 10 shape { dim { dim_param: 'n' } dim { dim_value: 2 "
              "} }") +
      declare("input", "w", "elem_type: 7") +
      declare("input", "k", "elem_type: 7") + "initializer { name: 'w' " +
      toProto("i64[2] 1 0") + R"( }
      node { op_type: 'Shape' input: 'x' output: 's' }
      node { op_type: 'Gather' input: ['s', 'w'] output: 'swapped' }
      node { op_type: 'Mul' input: ['swapped', 'k'] output: 't' }
      node { op_type: 'Reshape' input: ['x', 't'] output: 'y' }
      output { name: 'y' })"));
  ASSERT_EQ(model.getInputs().size(), 2u);
  const OnnxPort &x = model.getInputs()[0], &k = model.getInputs()[1];
  EXPECT_EQ(toString(x.type), "?x2xf32");
  EXPECT_TRUE(x.hasRank && !x.decidesShape);
  EXPECT_TRUE(!k.hasRank && k.decidesShape);

  const Tensor batch{{ElementType::F32, {5, 2}}, {}};
  const Tensor one = unwrap(loadTensor(toProto("i64[] 1"))).tensor;
  const OnnxTranslation translation = unwrap(model.translate({batch, one}));
  EXPECT_THAT(translation.mlir, HasSubstr("-> tensor<2x5xf32>"));
  EXPECT_THAT(translation.remarks,
              ElementsAre(EndsWith("16-bit floats are widened to f32")));
  EXPECT_EQ(translation.leastPrecision, 11u);

  EXPECT_THAT(getOutcome(model.translate(batch)),
              EndsWith("the model has 2 inputs, but 1 are given"));
  EXPECT_THAT(getOutcome(model.translate({one, one})),
              EndsWith("'x': is declared as ?x2xf32, but is given as i64"));
  EXPECT_THAT(getOutcome(model.translate({batch, Tensor{one.type, {}}})),
              EndsWith("decides a shape or a mode, so its value is needed"));
}

TEST_F(ModelFile, OutputsAreHeldToTheirElementTypes) {
  auto translate = [&](const std::string &type) {
    return unwrap(load("initializer { name: 'y' " + toProto("f32[1] 1") + "}" +
                       declare("output", "y", type)))
        .translate({});
  };
  EXPECT_THAT(getOutcome(translate("elem_type: 6")),
              EndsWith("is declared as *xi32, but is computed as 1xf32"));
  EXPECT_THAT(
      unwrap(translate("elem_type: 1 shape {}")).remarks,
      ElementsAre(EndsWith("is declared as f32, but is computed as 1xf32")));
}

TEST(Model, AShapeThatCostsTooMuchIsRefused) {
  Model model(13);
  const std::string one = model.addConstant("i64[1] 1");
  const std::string padded =
      model.addNode("Pad", {one, model.addConstant("i64[2] 0 100000000")});
  model.addOutput(
      model.addNode("Reshape", {one, model.addNode("ReduceSum", {padded})}));
  EXPECT_THAT(model.run(),
              ElementsAre(HasSubstr("input 1 must be known at import")));
}

//===----------------------------------------------------------------------===//
// Chains
//===----------------------------------------------------------------------===//

TEST(Model, ProductsOfDequantizedTensorsKeepTheirValue) {
  Model model(21);
  auto dequantize = [&](const std::string &values, llvm::StringRef scale,
                        llvm::StringRef zeroPoint) {
    return model.addNode(
        "DequantizeLinear axis:0",
        {values, model.addConstant(scale), model.addConstant(zeroPoint)});
  };
  // -1 2 0.5 3, then 0 0 2 0.5 3, and then 0 2 2 3.
  std::string x = dequantize(model.addInput("ui8[1,1,4] 198 204 201 206"),
                             "f32[] 0.5", "ui8[] 200");
  x = model.addNode("Pad", {model.addNode("Relu", {x}),
                            model.addConstant("i64[6] 0 0 1 0 0 0")});
  x = model.addNode("MaxPool kernel_shape:[2]", {x});
  // 2 4 and -30 0.
  const std::string w = dequantize(model.addConstant("i8[2,1,2] 2 3 -4 -1"),
                                   "f32[2] 2 10", "i8[2] 1 -1");
  model.addOutput(model.addNode("Conv pads:[0,1]", {x, w}));
  const std::string pairs = model.addConstant("i64[2] 2 2");
  model.addOutput(
      model.addNode("Gemm transB:1", {model.addNode("Reshape", {x, pairs}),
                                      model.addNode("Flatten", {w})}));
  EXPECT_THAT(model.run(), ElementsAre("f32[1,2,4] 8 12 16 6 0 -60 -60 -90",
                                       "f32[2,2] 8 0 16 -60"));
  EXPECT_THAT(unwrap(model.translate()).mlir,
              testing::Not(HasSubstr("arith.addf")));
}

namespace {
/// An array whose moves are plain loops.
struct Plain {
  std::vector<int64_t> shape, values;

  /// `source` turns a point of the result into one of this array.
  template <typename Source>
  void rearrange(const std::vector<int64_t> &newShape, Source source) {
    std::vector<int64_t> moved, point(newShape.size());
    for (size_t next = 0; next < values.size(); ++next) {
      for (int64_t rest = next, d = point.size(); d-- > 0; rest /= newShape[d])
        point[d] = rest % newShape[d];
      int64_t position = 0;
      for (size_t d = 0; d < shape.size(); ++d)
        position = position * shape[d] + source(point, d);
      moved.push_back(values[position]);
    }
    *this = {newShape, moved};
  }
};
} // namespace

static std::string join(const std::vector<int64_t> &list, const char *comma) {
  return llvm::join(llvm::map_range(list, llvm::itostr), comma);
}

/// Adds a random Transpose, Reshape or reversing Slice to both.
static std::string addMove(Model &model, const std::string &x, Plain &plain,
                           std::mt19937 &random) {
  auto addList = [&](const std::vector<int64_t> &list) {
    return model.addConstant("i64[" + std::to_string(list.size()) + "] " +
                             join(list, " "));
  };
  std::vector<int64_t> shape = plain.shape, order(shape.size());
  switch (random() % 5) {
  case 0: {
    const size_t axis = random() % shape.size();
    plain.rearrange(shape, [&](auto &point, size_t d) {
      return d == axis ? shape[d] - 1 - point[d] : point[d];
    });
    return model.addNode("Slice", {x, addList({-1}), addList({INT64_MIN}),
                                   addList({int64_t(axis)}), addList({-1})});
  }
  case 1:
  case 2:
    plain.shape = {1};
    for (int64_t size : shape)
      for (int64_t prime : {2, 3})
        for (; size % prime == 0; size /= prime) {
          if (random() % 2)
            plain.shape.push_back(1);
          plain.shape.back() *= prime;
        }
    return model.addNode("Reshape", {x, addList(plain.shape)});
  default:
    std::iota(order.begin(), order.end(), 0);
    llvm::shuffle(order.begin(), order.end(), random);
    for (size_t d = 0; d < order.size(); ++d)
      shape[d] = plain.shape[order[d]];
    plain.rearrange(shape, [&](auto &point, size_t d) {
      return point[llvm::find(order, int64_t(d)) - order.begin()];
    });
    return model.addNode("Transpose perm:[" + join(order, ",") + "]", {x});
  }
}

TEST(Model, LazyLayoutsEqualPlainLoops) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    std::mt19937 random(seed);
    Plain plain{{2, 6, 1, 6}, std::vector<int64_t>(72)};
    std::iota(plain.values.begin(), plain.values.end(), 0);
    auto spellPlain = [&] {
      return "i32[" + join(plain.shape, ",") + "] " + join(plain.values, " ");
    };
    Model model(13);
    std::string x = seed % 2 ? model.addInput(spellPlain())
                             : model.addConstant(spellPlain());
    for (int step = 0; step < 8; ++step)
      x = addMove(model, x, plain, random);
    model.addOutput(x);
    EXPECT_THAT(model.run(), ElementsAre(spellPlain())) << "seed " << seed;
  }
}
