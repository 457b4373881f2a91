#include <aether/io/npy_header.h>

#include <bit>
#include <charconv>
#include <set>

namespace aether::detail {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

struct NpyKind {
  char letter;
  DLDataTypeCode code;
};
constexpr std::array<NpyKind, 5> npy_kinds{
    {{'b', kDLBool}, {'i', kDLInt}, {'u', kDLUInt}, {'f', kDLFloat}, {'c', kDLComplex}}};

/// NumPy's other spellings of a type, such as "d" for "f8". C's `long` has 64 bits.
std::string_view sized_spelling(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 14> spellings{{
      {"b1", " ? bool bool_ "},
      {"i1", " b byte int8 "},
      {"u1", " B ubyte uint8 "},
      {"i2", " h short int16 "},
      {"u2", " H ushort uint16 "},
      {"i4", " i intc int32 "},
      {"u4", " I uintc uint32 "},
      {"i8", " l q n p int int_ intp long longlong int64 "},
      {"u8", " L Q N P uint uintp ulong ulonglong uint64 "},
      {"f2", " e half float16 "},
      {"f4", " f single float32 "},
      {"f8", " d double float float64 "},
      {"c8", " F csingle complex64 "},
      {"c16", " D cdouble complex complex128 "},
  }};
  if (name.find(' ') != std::string_view::npos) return name;
  for (const auto& [sized, others] : spellings) {
    if (others.find(join({" ", name, " "})) != std::string_view::npos) return sized;
  }
  return name;
}

/// A short piece of a file, safe to print.
std::string printable(std::string_view text) {
  std::string shown(text.substr(0, 24));
  std::ranges::replace_if(shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return join({"\"", shown, "\""});
}

/// Reads the few Python literals that a header holds. It evaluates nothing.
class HeaderParser {
 public:
  HeaderParser(const SystemFile& file, std::string_view text) : file_(file), rest_(text) {}

  NpyHeader parse() {
    NpyHeader header;
    std::set<std::string_view> missing{"descr", "fortran_order", "shape"};
    expect("{");
    while (!accept("}")) {
      const std::string_view key = quoted();
      if (missing.erase(key) == 0) damaged({"the key ", printable(key), " is unknown or repeated"});
      expect(":");
      if (key == "descr") {
        type(header);
      } else if (key == "shape") {
        header.shape = shape();
      } else {
        header.fortranOrder = accept("True");
        if (!header.fortranOrder && !accept("False")) expected("True or False");
      }
      if (!comes("}")) expect(",");
    }
    if (!missing.empty()) damaged({"it lacks the key \"", *missing.begin(), "\""});
    skipSpace();
    if (!rest_.empty()) expected("its end");
    return header;
  }

 private:
  [[noreturn]] void damaged(std::initializer_list<Phrase> phrases) const {
    file_.refuse({"has a damaged header: ", join(phrases)});
  }
  [[noreturn]] void expected(std::string_view what) const {
    damaged({"expected ", what, " at ", printable(rest_)});
  }

  void skipSpace() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
  }
  bool comes(std::string_view token) {
    skipSpace();
    return rest_.starts_with(token);
  }
  bool accept(std::string_view token) {
    if (!comes(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  void expect(std::string_view token) {
    if (!accept(token)) expected(join({"\"", token, "\""}));
  }

  std::string_view quoted() {
    accept("u");  // Python 2 wrote it.
    const bool opens = comes("'") || comes("\"");
    const std::size_t end = opens ? rest_.find(rest_[0], 1) : std::string_view::npos;
    if (end == std::string_view::npos) expected("a string");
    const std::string_view text = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    return text;
  }

  std::vector<index_t> shape() {
    std::vector<index_t> lengths;
    expect("(");
    while (!accept(")")) {
      index_t length = -1;
      const char* const end =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), length).ptr;
      if (length < 0) expected("a length from 0 to 2^63 - 1");
      rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
      accept("L");  // Python 2 wrote it.
      lengths.push_back(length);
      if (lengths.size() == 1 || !comes(")")) expect(",");
    }
    return lengths;
  }

  void type(NpyHeader& header) {
    if (comes("[")) refuseType("a structured type; save each field as a file of its own");
    const std::string_view whole = quoted();
    const bool ordered = whole.find_first_of("<>|=") == 0;
    const std::string_view name = sized_spelling(whole.substr(ordered ? 1 : 0));
    if (name.starts_with('O')) refuseType("Python objects, which would have to be unpickled");
    if (name.starts_with('V')) refuseType("a structured or void type");
    if (name.find_first_of("SU") == 0) refuseType("strings");
    if (name.find_first_of("Mm") == 0) refuseType("dates or times");
    for (const auto& [letter, code] : npy_kinds) {
      for (const int size : {1, 2, 4, 8, 16}) {
        const DLDataType dtype{static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * size),
                               1};
        if (name != letter + std::to_string(size) || !visit_dtype(dtype, [](auto) {})) continue;
        header.dtype = dtype;
        header.swapped = size > 1 && whole.find_first_of("<>") == 0 && whole[0] != native_order;
        return;
      }
    }
    refuseType(join({"elements of the type ", printable(whole),
                     ", which Aether lacks; convert them with astype"}));
  }
  [[noreturn]] void refuseType(std::string_view what) const { file_.refuse({"holds ", what}); }

  const SystemFile& file_;
  std::string_view rest_;
};

/// As much of some bytes as the file has.
std::string text_at(const SystemFile& file, index_t size, index_t offset, index_t count) {
  std::string text(static_cast<std::size_t>(std::min(count, size - offset)), '\0');
  file.read(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

void require_exact_size(const SystemFile& file, index_t size, const NpyHeader& header) {
  const std::span<const index_t> shape = header.shape;
  if (shape.size() > max_rank) {
    file.refuse({"has ", shape.size(), " axes, and the highest rank is ", max_rank});
  }
  index_t bytes = header.dtype.bits / 8;
  for (const index_t length : shape) {
    if (length > 0 && __builtin_mul_overflow(bytes, length, &bytes)) {
      file.refuse({"claims the shape ", shape, ", which is more than any file holds"});
    }
  }
  if (std::ranges::count(shape, 0) > 0) bytes = 0;
  const index_t held = size - header.offset;
  if (held == bytes) return;
  const auto sizes = join({": its shape ", shape, " of ", dtype_name(header.dtype), " takes ",
                           bytes, " bytes, and it has ", held, " after its header"});
  if (held < bytes) file.refuse({"is cut short", sizes});
  if (text_at(file, size, header.offset + bytes, std::ssize(npy_magic)) == npy_magic) {
    file.refuse({"holds several arrays, one after another; save each as a file of its own"});
  }
  file.refuse({"is too long", sizes});
}

}  // namespace

NpyHeader read_npy_header(const SystemFile& file) {
  const index_t size = file.size();
  const std::string start = text_at(file, size, 0, 12);
  if (start.empty()) file.refuse({"is empty"});
  if (start.starts_with("PK")) {
    file.refuse({"is a .npz or another zip archive; unzip it, and load one of its .npy files"});
  }
  if (!start.starts_with(npy_magic.substr(0, start.size()))) {
    file.refuse({"is no .npy file: it starts with ", printable(start)});
  }
  if (start.size() < 12) file.refuse({"is cut short within its header"});

  const auto byte = [&](int k) { return index_t{static_cast<unsigned char>(start[k])}; };
  if (byte(6) < 1 || byte(6) > 3 || byte(7) != 0) {
    file.refuse({"has the format version ", byte(6), ".", byte(7), ", not 1.0, 2.0 or 3.0"});
  }
  const int text_begins = byte(6) == 1 ? 10 : 12;
  index_t length = 0;
  for (int k = text_begins - 1; k >= 8; --k) length = length << 8 | byte(k);
  if (length > max_npy_header) {
    file.refuse({"has a header of ", length, " bytes, and the limit is ", max_npy_header,
                 "; only a structured type needs more, which Aether does not read"});
  }
  if (text_begins + length > size) file.refuse({"is cut short within its header"});

  NpyHeader header = HeaderParser(file, text_at(file, size, text_begins, length)).parse();
  header.offset = text_begins + length;
  require_exact_size(file, size, header);
  return header;
}

std::string npy_header_bytes(const NpyHeader& header) {
  const DLDataType dtype = header.dtype;
  const std::span shape = header.shape;
  const auto kind =
      std::ranges::find(npy_kinds, static_cast<DLDataTypeCode>(dtype.code), &NpyKind::code);
  const std::string type{dtype.bits == 8 ? '|' : native_order, kind->letter};
  std::string text =
      join({"{'descr': '", type, dtype.bits / 8,
            "', 'fortran_order': ", header.fortranOrder ? "True" : "False",
            ", 'shape': ", shape.size() == 1 ? join({"(", shape[0], ",)"}) : join({shape}), ", }"});
  // The elements start at a multiple of 64 bytes.
  text.resize((10 + text.size() + 64) / 64 * 64 - 10, ' ');
  text.back() = '\n';
  const std::string version_and_length{1, 0, static_cast<char>(text.size() % 256),
                                       static_cast<char>(text.size() / 256)};
  return join({npy_magic, version_and_length, text});
}

}  // namespace aether::detail
