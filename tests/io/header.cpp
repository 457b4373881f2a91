#include "files.h"

namespace npy_header_tests {

auto header_in(const std::string& bytes) {
  static const test::Folder folder;
  std::filesystem::remove(folder.path / "x.npy");  // Truncating it would wait for the disk.
  test::write_file(folder.path / "x.npy", bytes);
  return read_npy_header(aether::detail::SystemFile("load_npy", folder.path / "x.npy"));
}

TEST_F(Npy, ReadsHeadersAsOtherWritersSpellThem) {
  for (const char* header :
       {R"({"shape":(2,3),"fortran_order":True,"descr":"<u2"})",
        "{'descr': '=u2', 'fortran_order': True, 'shape': (2L, 3L), }   ",
        " {\r\n\t'fortran_order' : True , 'descr':'u2','shape':( 2 , 3 , )}"}) {
    const auto found = header_in(bytesOf(header, std::string(12, 'x')));
    EXPECT_THAT(found.shape, testing::ElementsAre(2, 3)) << header;
    EXPECT_TRUE(found.fortranOrder && !found.swapped &&
                aether::detail::has_dtype<std::uint16_t>(found.dtype));
  }
  for (const char version : {'\2', '\3'}) {
    std::string bytes = bytesOf(headerOf("<f8", "(0,)")).insert(10, 2, '\0');
    bytes[6] = version;
    EXPECT_EQ(header_in(bytes).offset, std::ssize(bytes));
  }
}

TEST_F(Npy, RefusesOtherFilesByName) {
  const auto of_type = [](const char* type) { return bytesOf(headerOf(type, "(0,)")); };
  const auto of_shape = [](const char* shape) { return bytesOf(headerOf("<f8", shape)); };
  const std::pair<std::string, const char*> cases[] = {
      {"", "is empty"},
      {"PK\x03\x04 and more bytes", "is a .npz"},
      {"1.5, 2.5\n", "is no .npy file: it starts with \"1.5, 2.5?\""},
      {of_type("<f8").replace(6, 1, "\4"), "format version 4.0"},
      {of_type("|O"), "Python objects"},
      {of_type("|V8"), "structured"},
      {bytesOf("{'descr': [('x', '<f8')], 'fortran_order': False, 'shape': (0,), }"), "structured"},
      {of_type("<U3"), "strings"},
      {of_type("<M8[ns]"), "dates"},
      {of_type("<f16"), "\"<f16\", which Aether lacks"},
      {of_type("<c32"), "\"<c32\""},
      {of_shape("(-1,)"), "expected a length"},
      {of_shape("(3)"), "expected \",\""},
      {of_shape("(99999999999999999999,)"), "expected a length"},
      {of_shape("(__import__('os'),)"), "damaged header"},
      {of_shape("(4294967296, 4294967296)"), "more than any file holds"},
      {of_shape("(1000000000000,)"),
       "is cut short: its shape (1000000000000) of float64 takes 8000000000000 bytes, and it has "
       "0"},
      {of_shape("(1,1,1,1,1,1,1,1,0)"), "has 9 axes"},
      {of_shape("(0,)") + "x", "is too long"},
      {of_shape("(0,)") + of_shape("(0,)"), "holds several arrays"},
      {bytesOf("{'descr': '<f8', 'shape': (0,)}"), "lacks the key \"fortran_order\""},
      {bytesOf("{'shape': (0,), 'shape': (0,)}"), "unknown or repeated"},
      {bytesOf(headerOf("<f8", "(0,)") + " 1"), "expected its end"},
      {bytesOf(headerOf("<f8", "(0,)") + std::string(10000, ' ')), "the limit is 10000"}};
  auto x = test::array_of({1, 2});
  for (const auto& [bytes, message] : cases) {
    holding(bytes);
    EXPECT_THAT([&] { aether::load_npy(file, x); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(message)));
  }
  EXPECT_THAT(test::values_of(x), testing::ElementsAre(1, 2));
}

TEST_F(Npy, RefusesAFileThatIsCutAnywhere) {
  const std::string whole = bytesOf(headerOf("<i4", "(2, 2)"), raw<int>({1, 2, 3, 4}));
  for (std::size_t length = 1; length < whole.size(); ++length) {
    EXPECT_REFUSED(header_in(whole.substr(0, length)), "is cut short");
  }
}

/// With --gtest_repeat and --gtest_shuffle, each repetition takes another seed.
TEST_F(Npy, SurvivesRandomDamageToTheHeader) {
  test::Random random(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed()
                                              : 1);
  const std::string pieces[] = {"'",
                                "\"",
                                "(",
                                ")",
                                ",",
                                "{",
                                "}",
                                ":",
                                "[",
                                " ",
                                "0",
                                "1",
                                "9223372036854775807",
                                "-",
                                "L",
                                "True",
                                "'shape'",
                                "'descr'",
                                ">c16",
                                "|b1",
                                std::string(1, '\0'),
                                "\xff"};
  const auto any = [&](std::size_t count) {
    return random.integer(0, static_cast<index_t>(count) - 1);
  };
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text = headerOf("<i2", "(2, 3)");
    for (index_t edits = random.integer(0, 3); edits > 0; --edits) {
      text.replace(any(text.size()), any(3), random.oneIn(4) ? "" : pieces[any(std::size(pieces))]);
    }
    std::string bytes = bytesOf(text, std::string(12, 'x'));
    if (random.oneIn(4))
      bytes[any(random.oneIn(2) ? 12 : bytes.size())] = static_cast<char>(any(256));
    if (random.oneIn(8)) bytes.resize(any(bytes.size()));
    try {
      const auto header = header_in(bytes);
      const index_t elements = aether::detail::checked_size("test", header.shape);
      ASSERT_EQ(header.offset + elements * header.dtype.bits / 8, std::ssize(bytes)) << bytes;
      ++accepted;
    } catch (const std::invalid_argument& error) {
      ASSERT_THAT(error.what(), testing::ContainsRegex("^aether::load_npy: \".*/x.npy\" "));
    }
  }
  EXPECT_THAT(accepted, testing::AllOf(testing::Gt(500), testing::Lt(2500)));
}

}  // namespace npy_header_tests
