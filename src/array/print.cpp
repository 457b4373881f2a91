#include <aether/array/print.h>

#include <sstream>

namespace aether::detail {
namespace {

/// Goes through the elements twice: first for their width, and then for the text.
struct AbbreviatedText {
  static constexpr index_t at_each_end = 3;
  static constexpr std::size_t longest_line = 75;

  std::span<const index_t> shape;
  FunctionRef<std::ostream&, const index_t*> element;
  const std::ostream& format;
  bool abbreviates = checked_size("Array", shape) > 1000;
  std::size_t width = 0;
  index_t index[max_rank] = {};
  std::string text = {};

  std::string word() {
    std::ostringstream own;
    own.copyfmt(format);
    element(own, index);
    width = std::max(width, own.str().size());
    return std::string(width - own.str().size(), ' ') + own.str();
  }

  void addToRow(const std::string& word, bool first) {
    const std::size_t column = text.size() - (text.rfind('\n') + 1);
    if (!first)
      text += column + 1 + word.size() + shape.size() > longest_line
                  ? '\n' + std::string(shape.size(), ' ')
                  : " ";
    text += word;
  }

  void addAxis(std::size_t axis) {
    const std::size_t inner = shape.size() - axis - 1;
    text += '[';
    for (index_t& k = index[axis] = 0; k < shape[axis]; ++k) {
      const bool skips = abbreviates && k == at_each_end && shape[axis] > 2 * at_each_end;
      if (inner == 0) {
        addToRow(skips ? "..." : word(), k == 0);
      } else {
        if (k > 0) text += std::string(inner, '\n') + std::string(axis + 1, ' ');
        skips ? static_cast<void>(text += "...") : addAxis(axis + 1);
      }
      if (skips) k = shape[axis] - at_each_end - 1;
    }
    text += ']';
  }
};

}  // namespace

void print_abbreviated(std::ostream& stream, std::span<const index_t> shape,
                       FunctionRef<std::ostream&, const index_t*> element) {
  AbbreviatedText printed{shape, element, stream};
  if (std::ranges::find(shape, 0) == shape.end()) {
    printed.addAxis(0);
    printed.text.clear();
    printed.addAxis(0);
  }
  stream.width(0);
  stream << (printed.text.empty() ? "[]" : printed.text);
}

}  // namespace aether::detail
