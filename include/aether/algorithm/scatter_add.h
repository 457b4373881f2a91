#pragma once

#include <aether/algorithm/indexed.h>
#include <aether/algorithm/pending_sums.h>
#include <aether/array/spare.h>

namespace aether {
namespace detail {

template <class Source, class Indices, class Adder>
struct ScatterAddKernel {
  /// A view, or one term for all.
  Source source;
  Indices indices;
  Adder adder;

  template <class... Position>
  AETHER_INLINE void operator()(Position... position) const {
    adder(adder.ownBlocks(), static_cast<index_t>(indices(position...)), [&](const auto& add_term) {
      for_each_component(adder.components(), [&](auto... component) {
        using T = typename Adder::T;
        if constexpr (is_view<Source>) {
          add_term(as_term<T>(read_element(source(component..., position...))), component...);
        } else {
          add_term(as_term<T>(component_of(source, component...)), component...);
        }
      });
    });
  }
};

/// Visits only the carried sums that the indices name: clears them or, if `moves`, adds them to the
/// destination, which only one of the threads that come to each does.
template <class Destination, class Sums, class Indices>
struct VisitCarriedSums {
  MoveCarriedSums<Destination, Sums> move;
  Indices indices;
  bool moves;

  template <class... Position>
  AETHER_INLINE void operator()(Position... position) const {
    const auto sample = static_cast<index_t>(indices(position...));
    for_each_component(
        Components<typename Sums::extents_type>::from(move.sums.extents()), [&](auto... component) {
          visit(move.destination(component..., sample), move.sums(component..., sample));
        });
  }

  template <class T, class Sum>
  AETHER_INLINE void visit(T& element, Sum& carried) const {
    if constexpr (is_complex<T>) {
      visit(element.real(), carried.real());
      visit(element.imag(), carried.imag());
    } else if (!moves) {
      Kokkos::atomic_store(&carried, 0.0);
    } else if (const double sum = Kokkos::atomic_exchange(&carried, 0.0); sum != 0) {
      move.add(element, sum);
    }
  }
};

/// Gives `launch` the work that adds `terms` to floats, by way of doubles in scratch memory.
template <Name Call, class Terms, class Indices, class Destination, class Launch>
void add_through_doubles(const Terms& terms, const Indices& chosen, const Destination& to,
                         const StreamRef& stream, const Launch& launch) {
  using Wide = SumsView<Destination, AnyOrder>;
  using Sums = PendingSums<Wide, AnyOrder>;
  const auto bytes = static_cast<index_t>(to.size() * sizeof(typename Wide::value_type));
  with_device_scratch(
      Call.text, label<"scatter_add::sums">(), bytes, stream, [&](std::byte* memory) {
        const Wide wide(reinterpret_cast<typename Wide::value_type*>(memory),
                        typename Wide::mapping_type(to.extents()));
        const Sums sums(wide, StreamAccess::space(stream));
        launch([=](const DeviceExecutionSpace& space, const IndexReport* report) {
          const auto run = [&](const auto& over, const auto& kernel) {
            run_unless_reported(label<Call>(), aether::indices(over), kernel, space, report);
          };
          // A few terms must not cost a pass over a large destination.
          const bool few = 16 * chosen.size() < to.samples();
          using Visit = VisitCarriedSums<Destination, Wide, Indices>;
          const MoveCarriedSums<Destination, Wide> move{to, wide, false};
          few ? run(chosen, Visit{move, chosen, false}) : run(wide, FillKernel<Wide>{wide, 0});
          run(chosen, ScatterAddKernel<Terms, Indices, typename Sums::Adder>{terms, chosen,
                                                                             sums.adder(wide)});
          sums.finish(wide, space);
          few ? run(chosen, Visit{move, chosen, true}) : run(to, move);
        });
      });
}

/// `source` is a Bound, a number or an Item.
template <Name Call, class Order, class Source, class Indices, class Destination>
void add_at_indices(const IndexRule& rule, const Source& source, const Bound<Indices>& indices,
                    const Bound<Destination>& destination, const StreamRef& stream) {
  require_on_device(indices, destination);
  std::array<Operand, 3> operands{indices.operand("indices", Intent::read),
                                  destination.operand("destination", Intent::read_write)};
  bool overlaps = may_overlap(destination.footprint, indices.footprint);
  const auto terms = [&] {
    if constexpr (requires { source.footprint; }) {
      require_on_device(source);
      check_listed_shape<Move::into_table>(rule.function, destination, indices, source);
      overlaps = overlaps || may_overlap(destination.footprint, source.footprint);
      operands[2] = source.operand("source", Intent::read);
      return source.view;
    } else {
      if constexpr (ExtentsOf<Source>::rank() > 0) {
        const auto sample =
            Components<typename Destination::extents_type>::from(destination.view.extents());
        static_assert(
            matches<ExtentsOf<Source>, std::remove_const_t<decltype(sample)>>,
            "aether::scatter_add: the Item and the samples have different static extents");
        if (source.extents() != sample) {
          refuse(rule.function, {"the shapes do not fit: the Item is ", shape_of(source.extents()),
                                 ", and the destination ", destination.footprint.shape()});
        }
      }
      return source;
    }
  }();
  if (overlaps) refuse(rule.function, {"the destination is also an input; clone the input first"});

  require_kokkos(rule.function);
  const auto launch = [&](const auto& work) {
    launch_indexed(rule, indices.view, operands, stream, work);
  };
  if constexpr (carries<Destination, Order>) {
    add_through_doubles<Call>(terms, indices.view, destination.view, stream, launch);
  } else {
    using Sums = PendingSums<Destination, Order>;
    using Kernel =
        ScatterAddKernel<std::remove_const_t<decltype(terms)>, Indices, typename Sums::Adder>;
    const Sums sums(destination.view, StreamAccess::space(stream));
    launch([sums, terms, chosen = indices.view, to = destination.view](
               const DeviceExecutionSpace& space, const IndexReport* report) {
      run_unless_reported(label<Call>(), aether::indices(chosen),
                          Kernel{terms, chosen, sums.adder(to)}, space, report);
      sums.finish(to, space);
    });
    sums.countOn(stream);
  }
}

template <class Order, class Source, class Indices, class Destination>
void scatter_add_in(const Source& source, const Indices& indices, Destination& destination,
                    const StreamRef& stream) {
  const Region region("scatter_add");
  require_indices<Indices>();
  const auto& chosen = in_memory(indices, stream);
  const auto add = [&](const auto& terms) {
    add_at_indices<"scatter_add", Order>(
        {"scatter_add", static_cast<index_t>(destination.samples())}, terms, bind_input(chosen),
        bind_output(destination), stream);
  };
  if constexpr (Batch<Source>) {
    const auto& values = in_memory(source, stream);
    add(bind_input(values));
  } else {
    add(source);
  }
}

template <class T>
concept Summands = Batch<T> || Number<T> || is_item<T>;

}  // namespace detail

/// Does `destination[indices[k]] += source[k]`, where repeated indices add up. The source may also
/// be one number or Item for all. Floats add up in double.
/// @needs The shapes of `scatter`, and integer indices that name samples of `destination`. That
/// holds integers, floats, doubles or complex numbers, and shares no memory with an input. Terms
/// for integers are integers.
/// @throws std::invalid_argument for an index out of range: at once or, with a Stream, from its
/// `sync()`. Nothing is written.
/// @use{scatter_add}
template <detail::Summands Source, detail::Batch Indices, detail::ArrayOrView Destination>
void scatter_add(const Source& source, const Indices& indices, Destination&& destination,
                 const StreamRef& stream = {}) {
  detail::scatter_add_in<detail::AnyOrder>(source, indices, destination, stream);
}

/// As `scatter_add`, with
/// [bits that do not depend on the order of the terms](irregular.md#get-the-same-sum-in-every-run).
/// It needs and throws the same.
/// @use{deterministic}
template <detail::Summands Source, detail::Batch Indices, detail::ArrayOrView Destination>
void scatter_add(const Source& source, const Indices& indices, Destination&& destination,
                 Deterministic, const StreamRef& stream = {}) {
  detail::scatter_add_in<Deterministic>(source, indices, destination, stream);
}

}  // namespace aether
