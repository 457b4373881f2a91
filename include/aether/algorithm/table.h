#pragma once

#include <aether/algorithm/table_view.h>
#include <aether/array/copy.h>
#include <aether/core/make_view.h>
#include <aether/expr/assign.h>

#include <vector>

namespace aether {
namespace detail {

/// Knots or values on the host, from any of the forms that a Table takes. The last axis runs
/// fastest.
template <class T, std::size_t Rank>
struct Tabulated {
  Tabulated(std::initializer_list<T> list)
    requires(Rank == 1)
      : shape{std::ssize(list)}, values(list) {}

  template <SizedList List>
    requires(Rank == 1)
  Tabulated(const List& list)
      : shape{std::ranges::ssize(list)}, values(std::ranges::begin(list), std::ranges::end(list)) {}

  template <Batch Source>
  Tabulated(const Source& source) {
    static_assert(
        rank_of<Source> == Rank,
        "aether::Table: give knots with one axis, and values with one for each list of knots");
    std::ranges::copy(shape_of(source.extents()), shape.begin());
    values.resize(static_cast<std::size_t>(size_of(source.extents())));
    const View<T, DynamicExtents<Rank>, layout_right, HostSpace> own(
        values.data(), DynamicExtents<Rank>(source.extents()));
    if constexpr (ArrayOrView<Source>) {
      aether::copy(source, own);
    } else {
      aether::copy(aether::eval(source), own);
    }
  }

  Shape<Rank> shape;
  std::vector<T> values;
};

/// Refuses knots that are too few, not finite or do not rise, and values of another number.
template <class T>
TableAxis<T> plan_table_axis(std::size_t axis, std::span<const T> knots, index_t values);

}  // namespace detail

/// Values at rising knots on one or two axes, [to interpolate
/// linearly](ensembles.md#interpolate-in-a-table) in a kernel. It owns a copy of them, which never
/// changes. Knots and values are Arrays, views or expressions or, with one axis, lists such as a
/// `std::vector`.
/// @needs `T` is `float` or `double`, and `Axes` is 1 or 2.
/// @use{Table}
template <class T, std::size_t Axes = 1>
class Table {
  static_assert(detail::FloatOrDouble<T> && (Axes == 1 || Axes == 2),
                "aether::Table holds floats or doubles, on one or two axes");
  using Knots = detail::Tabulated<T, 1>;

 public:
  /// A table of one axis. `outside` is `Outside::clamp`, `Outside::extrapolate`, or the number that
  /// lies beyond the knots; by default that is NaN.
  /// @needs At least two finite knots, each above the last, and a value for each.
  Table(const Knots& knots, const Knots& values, detail::Beyond<T> outside = {})
    requires(Axes == 1)
  {
    store({&knots}, values, outside);
  }

  /// A table of two axes, in which `values(i, j)` lies at knot i of the first and j of the second.
  /// @needs As for one axis.
  /// @use{Table::two_axes}
  Table(const Knots& first, const Knots& second, const detail::Tabulated<T, 2>& values,
        detail::Beyond<T> outside = {})
    requires(Axes == 2)
  {
    store({&first, &second}, values, outside);
  }

  /// What a kernel on `stream` captures. As a view of an Array, it must not outlive the Table.
  TableView<T, Axes> view(const StreamRef& stream = detail::no_stream) const& {
    return {plan_, numbers_.deviceView(read, stream).data()};
  }
  void view(const StreamRef& = {}) const&& = delete;  // The view would outlive the Table.

  /// The same, for the host.
  /// @use{Table::two_axes}
  TableView<T, Axes> hostView() const& { return {plan_, numbers_.hostView(read).data()}; }
  void hostView() const&& = delete;  // The view would outlive the Table.

 private:
  void store(const std::array<const Knots*, Axes>& knots, const detail::Tabulated<T, Axes>& values,
             const detail::Beyond<T>& outside) {
    std::vector<T> all = values.values;
    for (std::size_t axis = 0; axis < Axes; ++axis) {
      const std::vector<T>& own = knots[axis]->values;
      plan_.axes[axis] = detail::plan_table_axis<T>(axis, own, values.shape[axis]);
      plan_.axes[axis].start = std::ssize(all);
      all.insert(all.end(), own.begin(), own.end());
    }
    plan_.outside = outside;
    numbers_ = Array<T>("aether::Table", all.size(), uninitialized);
    std::ranges::copy(all, numbers_.hostView(write).data());
    numbers_.upload();
  }

  detail::TablePlan<T, Axes> plan_;
  /// The values, and then the knots of each axis.
  Array<T> numbers_;
};

}  // namespace aether
