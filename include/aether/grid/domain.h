#pragma once

#include <aether/grid/decomposition.h>

namespace aether {
namespace detail {

/// A number for each axis, from a list in braces of any integers, or from a `std::array`.
template <std::size_t Axes>
struct ForEachAxis : Shape<Axes> {
  ForEachAxis() : Shape<Axes>{} {}
  template <Integer Count>
  ForEachAxis(const std::array<Count, Axes>& counts) : Shape<Axes>{} {
    for (std::size_t axis = 0; axis != Axes; ++axis)
      (*this)[axis] = to_size("Domain", counts[axis]);
  }
  template <Integer... Count>
    requires(sizeof...(Count) == Axes && Axes > 1)
  ForEachAxis(Count... count) : Shape<Axes>{to_size("Domain", count)...} {}
  /// A bare number must not convert, or `Domain<1>({n})` could also mean a copy.
  template <Integer Count>
    requires(Axes == 1)
  ForEachAxis(std::initializer_list<Count> one) : Shape<Axes>{to_size("Domain", *one.begin())} {
    if (one.size() != 1) refuse("Domain", {"one axis takes one number, not ", one.size()});
  }
};

struct GridAccess;

}  // namespace detail

/// For a Domain, whether each axis wraps round. One that does not has a wall at either end.
/// @use{Domain}
template <std::same_as<bool>... Wraps>
constexpr std::array<bool, sizeof...(Wraps)> periodic(Wraps... wraps) {
  return {wraps...};
}

/// A box of cells with one to three axes, of which the last runs fastest, and this rank's
/// [part of it](grids.md). `mpi::decompose` gives one that is spread over ranks. Copies are cheap.
/// @use{Domain}
template <std::size_t Axes>
class Domain {
  static_assert(Axes >= 1 && Axes <= detail::most_cell_axes, "aether::Domain: give 1 to 3 axes");

 public:
  /// A box of `{nz, ny, nx}` cells, all on this rank. By default no axis is periodic.
  /// @needs Each axis has a cell.
  explicit Domain(const detail::ForEachAxis<Axes>& cells, const std::array<bool, Axes>& wraps = {})
      : shared_(detail::undivided(shapeOf(cells, wraps))) {}

  // A move copies, so that no Domain is ever empty.
  Domain(const Domain&) = default;
  Domain& operator=(const Domain&) = default;

  /// The cells on each axis, of all ranks.
  std::array<index_t, Axes> extents() const { return detail::last_axes<Axes>(shared_->extents); }
  /// Whether each axis wraps round.
  std::array<bool, Axes> periodic() const { return detail::last_axes<Axes>(shared_->periodic); }
  /// The ranks along each axis.
  std::array<index_t, Axes> split() const { return detail::last_axes<Axes>(shared_->split); }
  /// This rank's first cell.
  std::array<index_t, Axes> origin() const { return detail::last_axes<Axes>(shared_->own.begin); }
  /// This rank's cells on each axis.
  std::array<index_t, Axes> localExtents() const {
    return detail::last_axes<Axes>(shared_->local(shared_->own).end);
  }

  /// Whether both have the same cells, walls and ranks, so that their Grids can meet in one call.
  bool operator==(const Domain& other) const { return shared_->sameAs(*other.shared_); }

 private:
  friend struct detail::GridAccess;

  explicit Domain(std::shared_ptr<const detail::Decomposition> shared)
      : shared_(std::move(shared)) {}

  static detail::DomainShape shapeOf(const detail::Shape<Axes>& cells,
                                     const std::array<bool, Axes>& wraps) {
    return {Axes, detail::to_three_axes(cells, index_t{1}), detail::to_three_axes(wraps, true)};
  }

  std::shared_ptr<const detail::Decomposition> shared_;
};

namespace detail {

/// What the library needs of Domains and Grids beyond their public interfaces.
struct GridAccess {
  template <std::size_t Axes>
  static Domain<Axes> domain(std::shared_ptr<const Decomposition> shared) {
    return Domain<Axes>(std::move(shared));
  }
  template <std::size_t Axes>
  static DomainShape shape(const Shape<Axes>& cells, const std::array<bool, Axes>& wraps) {
    return Domain<Axes>::shapeOf(cells, wraps);
  }
  template <std::size_t Axes>
  static const std::shared_ptr<const Decomposition>& shared(const Domain<Axes>& domain) {
    return domain.shared_;
  }

  template <class Owner>
  static const auto& array(const Owner& grid) {
    return grid.layout(), grid.array_;
  }
  template <class Owner>
  static const GridLayout& layout(const Owner& grid) {
    return grid.layout();
  }
  template <class Owner>
  static const auto& walls(const Owner& grid) {
    return grid.walls_;
  }
};

}  // namespace detail
}  // namespace aether
