#include <aether/aether.h>

#if CASE > 25
#include <aether/linalg/items.h>

#include <Kokkos_OffsetView.hpp>
#endif

using namespace aether;

void misuse([[maybe_unused]] Array<double, 3>& x, [[maybe_unused]] Array<double, 4>& w) {
#if CASE == 1  // the destination is const
  copy(x, x.hostView(aether::read));
#elif CASE == 2   // static extents of source and destination cannot match
  copy(make_view<double, 3, 5>(x.hostView().data()), make_view<double, 5, 3>(w.hostView().data()));
#elif CASE == 3   // give one index for each axis
  x.hostView()(1);
#elif CASE == 4   // a static extent contradicts
  with_extents<4, dyn>(x.hostView());
#elif CASE == 5   // no match for .operator\+=|no viable overloaded .\+=|discards qualifiers
  auto named = x.hostView()(0, Lanes<double>(0));
  named += 1.0;
#elif CASE == 6   // samples have different static extents
  x + w;
#elif CASE == 7   // the destination has different static extents
  x = 2.0 * w;
#elif CASE == 8   // must be 3-vectors
  cross(x, w);
#elif CASE == 9   // would truncate floating values
  Array<int, 3>(1) = x * 2;
#elif CASE == 10  // does not write the elements.*aether::assign.view, source
  auto view = x.deviceView();
  view = x + x;
#elif CASE == 11  // does not write the elements.*aether::assign.view, source
  slice(x.deviceView(), 0, full_extent) = 0.0;
#elif CASE == 12  // for Arrays of scalars write sum.a . b
  [[maybe_unused]] const double product = dot(Array<double>(3), Array<double>(3));
#elif CASE == 13  // a kernel takes no Kokkos policy
  aether::parallel_for("policy", Kokkos::RangePolicy<>(0, 3), [](index_t) {});
#elif CASE == 14  // a kernel takes no Kokkos policy
  double total = 0;
  aether::parallel_reduce(
      "policy", Kokkos::TeamPolicy<>(3, 1), [](const auto&, double&) {}, total, Stream());
#elif CASE == 15  // negate a truth value with !
  ~(x > 0);
#elif CASE == 16  // a mask holds no indices; write aether::nonzero
  gather(x, norm(x) > 1);
#elif CASE == 17  // this sum would truncate floating values
  Array<int> counts(1);
  Accumulator(counts).view()(0) += 0.5;
#elif CASE == 18  // which blocked samples lack; use aether::copy
  to_dlpack(BasicArray<double, extents<3, dyn>, layout_blocked<8>>(1));
#elif CASE == 19  // which blocked samples lack; use aether::copy
  to_kokkos(make_view<double, 3, 8>(x.hostView().data(), layout_blocked<8>{}));
#elif CASE == 20  // blocked samples take no step
  slice(make_view<double, 3, 8>(x.hostView().data(), layout_blocked<8>{}), 0, range(0, 8, 2));
#elif CASE == 21  // a mask holds no indices; write aether::nonzero
  gather(x, Array<bool>(3));
#elif CASE == 22  // a mask holds no indices; write aether::nonzero
  scatter(x.clone(), eval(norm(x) > 1).deviceView(), x);
#elif CASE == 23  // private|inaccessible
  (x + x).tree;
#elif CASE == 24  // takes a whole Array or a view, not a part
  CopyPlan(slice(w, static_range<0, 3>, full_extent), x);
#elif CASE == 25  // cannot keep the Atomic trait
  from_kokkos(Kokkos::View<int*, Kokkos::MemoryTraits<Kokkos::Atomic>>());
#elif CASE == 26  // for an OffsetView, pass its view
  from_kokkos(Kokkos::Experimental::OffsetView<int*>());
#elif CASE == 27  // the function does not fit its operands
  for_each_sample("k", updates(x), reads(w), AETHER_LAMBDA(auto){});
#elif CASE == 28  // write aether::value.x.
  for_each_sample("k", updates(x), AETHER_LAMBDA(auto own) { [[maybe_unused]] auto old = own; });
#elif CASE == 29  // take reduces as auto&
  double total = 0;
  for_each_sample("k", reads(x), reduces(total), AETHER_LAMBDA(auto, auto sum) { sum += 1; });
#elif CASE == 30  // give a label, operands such as reads
  for_each_sample("k", x, AETHER_LAMBDA(auto){});
#elif CASE == 31  // this would assign to a temporary
  where(Pack<double>(1) > 0, Pack<double>(1) + 1) = 0;
#elif CASE == 32  // takes Arrays and views, not Grids
  Array<double>(4) = 2 * Grid<double, 1>("u", Domain<1>({4}));
#elif CASE == 33  // a Grid computes with numbers, Items and Grids
  Grid<double, 1, 3>("u", Domain<1>({4})) + x;
#elif CASE == 34  // the function does not fit its operands
  Grid<double, 1> u("u", Domain<1>({4}));
  for_each_cell("k", stencil<1>(u), cell_index, AETHER_LAMBDA(auto){});
#elif CASE == 35  // give a label, perhaps a box, operands such as stencil
  for_each_cell("k", updates(x), AETHER_LAMBDA(auto){});
#elif CASE == 36  // for Grids, write for_each_cell
  Grid<double, 1> u("u", Domain<1>({4}));
  for_each_sample("k", reads(u), AETHER_LAMBDA(auto){});
#elif CASE == 37  // this would truncate floating values
  Grid<int, 1>("u", Domain<1>({4})).setWalls(0, fixed(0.5));
#elif CASE == 38  // a type for which aether::NumberTraits is specialised
  struct Unfit {};
  Item<Unfit, 3> unknown;
  linalg::solve(Item<Unfit, 3, 3>(), unknown, unknown);
#elif CASE == 39  // a type for which aether::NumberTraits is specialised
  struct Unfit {};
  norm(Item<Unfit, 3>());
#elif CASE == 40  // let it return whether the sample goes on
  iterate("k", updates(x), AETHER_LAMBDA(auto own) { own += 1; });
#endif
}
