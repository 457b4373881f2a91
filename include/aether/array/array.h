#pragma once

#include <aether/array/adoption.h>
#include <aether/array/launch.h>
#include <aether/array/mirror_holder.h>
#include <aether/core/owning_view.h>
#include <aether/exec/label.h>
#include <aether/exec/parallel_for.h>

#include <iterator>

namespace aether {
namespace detail {

template <class T>
concept SizeOrOption = Integer<T> || std::same_as<T, ArrayOptions>;

/// Specialised in expr/, with `static void assign(array, source)`, for what an Array can be
/// assigned from.
template <class Source>
struct ArrayAssignment;

template <class Destination>
struct FillKernel {
  Destination view;
  typename Destination::value_type value;

  template <class... Index>
  AETHER_INLINE void operator()(Index... index) const {
    view(index...) = value;
  }
};

template <class List>
concept SizedList =
    requires(const List& list) { std::ranges::size(list), *std::ranges::begin(list); };
template <class List>
using ListedValue = std::iter_value_t<decltype(std::ranges::begin(std::declval<const List&>()))>;

/// What a list gives for each sample, if it can give any.
template <class T, class Shape>
struct Listed {
  struct type {
    explicit type() = delete;
  };
};
template <class T, class Shape>
  requires(Shape::rank_dynamic() == 0)
struct Listed<T, Shape> : std::type_identity<ItemOf<T, Shape>> {};

struct ArrayAccess;

}  // namespace detail

/// Owns samples on the device and [mirrors them on the host](arrays.md#read-and-write-on-the-host).
/// The last axis counts the samples. It is move-only. As for a standard container, any number of
/// threads may call its const members at once. Views of it last until it reallocates.
/// @needs `T` is trivially copyable and not const, and `Extents` has at least one axis.
/// @use{BasicArray}
template <class T, class Extents, class Layout = layout_soa>
class BasicArray {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                "aether::Array: the element type must be trivially copyable and not const");
  static_assert(Extents::rank() > 0, "aether::Array: the extents need a sample axis");

  using Storage = detail::Storage<T, Extents, Layout>;
  using Side = detail::Side;
  static constexpr std::size_t last = Extents::rank() - 1;
  template <Intent Use>
  using Element = std::conditional_t<Use == Intent::read, const T, T>;
  using ListedSample = typename detail::Listed<T, typename detail::Components<Extents>::type>::type;

 public:
  /// The type of an element.
  using value_type = T;
  /// The shape: the axes of a sample, then that of the samples.
  using extents_type = Extents;
  /// How the elements lie in memory, on both sides.
  using layout_type = Layout;
  /// A writable view of the host side.
  using host_view_type = View<T, Extents, Layout, HostSpace>;
  /// A writable view of the device side.
  using device_view_type = View<T, Extents, Layout, DeviceSpace>;
  /// What `deviceView(read)` gives.
  using const_device_view_type = View<const T, Extents, Layout, DeviceSpace>;

  /// Every dynamic extent is zero. Nothing is allocated until the Array is used.
  BasicArray() = default;

  /// Allocates an Array of zeros, which messages and Kokkos Tools call `label`. Give one size for
  /// each dynamic axis, in index order, then any of `uninitialized`, `padded` and `pinned`.
  /// @needs No size is negative.
  /// @throws std::invalid_argument if `AETHER_MIRROR` has [an unknown
  /// value](arrays.md#read-and-write-on-the-host).
  /// @use{Array}
  template <detail::SizeOrOption... Argument>
  explicit BasicArray(std::string label, Argument... arguments)
      : BasicArray(std::move(label),
                   leadingSizes(std::make_index_sequence<(0 + ... + detail::Integer<Argument>)>{},
                                std::tuple(arguments...)),
                   (ArrayOptions{} | ... | optionOf(arguments))) {}

  /// Allocates from sizes and options, with the label "aether::Array".
  template <detail::SizeOrOption First, detail::SizeOrOption... Rest>
  explicit BasicArray(First first, Rest... rest) : BasicArray(unnamed, first, rest...) {}

  /// Allocates an Array of the extents `shape`: zeros, unless `uninitialized`.
  /// @needs No extent is negative.
  /// @use{Array::from_extents}
  BasicArray(std::string label, const Extents& shape, ArrayOptions options = {})
      : shape_(detail::checked_extents<Extents>("Array", detail::shape_of(shape))) {
    mirror_.reset(makeMirror(std::move(label), shape_, options));
  }

  /// Allocates from extents and options, with the label "aether::Array".
  explicit BasicArray(const Extents& shape, ArrayOptions options = {})
      : BasicArray(unnamed, shape, options) {}

  /// An Array of these samples, written on the host: `Array<double, 2> x{{1, 2}, {3, 4}}`.
  /// @needs The samples have components, with static extents.
  /// @use{Array::from_list}
  BasicArray(std::initializer_list<ListedSample> samples)
    requires(last > 0)
      : BasicArray(std::span(samples)) {}

  /// The same from a `std::vector` or another sized range of Items or, for scalars, of numbers.
  /// @use{Array::from_list}
  template <detail::SizedList List>
    requires(std::convertible_to<detail::ListedValue<List>, ListedSample> &&
             !std::convertible_to<List, std::string_view>)
  explicit BasicArray(const List& samples) : BasicArray(std::ranges::size(samples), uninitialized) {
    static_assert(!std::is_integral_v<T> || !std::is_floating_point_v<detail::ListedValue<List>>,
                  "aether::Array: this would truncate floating values");
    const auto host = hostView(write);
    index_t next = 0;
    for (const auto& sample : samples) host[next++] = ListedSample(sample);
  }

  // A compiler shows these lines with its error.
  BasicArray(const BasicArray&) = delete;             // Use x.clone(), or take a view.
  BasicArray& operator=(const BasicArray&) = delete;  // Use aether::assign(z, x).

  /// Takes the memory of `other`, whose views stay valid. So `std::swap` exchanges two Arrays
  /// without copying. A moved-from Array has no samples, or fresh zeros if their number is static.
  /// @use{Array::move}
  BasicArray(BasicArray&& other) noexcept : shape_(other.shape_) {
    mirror_.take(other.mirror_, this);
  }
  /// Takes the memory and the shape of `other`. Its own memory lives until the work that is queued
  /// on it has finished. An [adopted](arrays.md#share-memory-with-kokkos) Array keeps its memory
  /// and takes the values, unless `other` is adopted too, or is `{}`.
  /// @needs In that case, equal extents.
  // NOLINTNEXTLINE(performance-noexcept-move-constructor,bugprone-exception-escape)
  BasicArray& operator=(BasicArray&& other) {
    if (keepsAdoptedMemory(other)) {
      mirror().overwriteWith(other.mirror());
      other.mirror_.reset(nullptr);
      return *this;
    }
    shape_ = other.shape_;
    mirror_.take(other.mirror_, this);
    return *this;
  }

  /// Evaluates an expression into the device side, or repeats a scalar or an Item there. It is
  /// `assign(*this, source)`, and never resizes.
  /// @needs The shape of `source` [fits the Array's](expressions.md).
  /// @use{Array::assignment}
  template <class Source>
    requires requires { sizeof(detail::ArrayAssignment<Source>); }
  BasicArray& operator=(const Source& source) {
    detail::ArrayAssignment<Source>::assign(*this, source);
    return *this;
  }

  /// An Array that shares the memory of a `Kokkos::View` or `Kokkos::DualView`, indexed
  /// `(sample, components...)`. Until the Array reallocates, it and a DualView keep one record of
  /// the newer side.
  /// @needs The Array has `layout_soa`. `source` is in `DeviceSpace`, has the Array's element type,
  /// rank and static extents, and is `LayoutLeft`, padded or not, or `LayoutRight` of rank 1. Both
  /// sides of a DualView have the same pitch.
  /// @use{Array::adopt}
  template <class KokkosViewOrDualView>
  static BasicArray adopt(const KokkosViewOrDualView& source) {
    using Adoption = detail::Adoption<T, Extents, Layout>;
    BasicArray array;
    array.mirror_.reset(Adoption::mirror(source));
    if constexpr (detail::DualView<KokkosViewOrDualView>) {
      array.shape_ = Adoption::extentsOf(source.view_device());
    } else {
      array.shape_ = Adoption::extentsOf(source);
    }
    return array;
  }

  /// A new Array with the same label, options, `state()` and values on both sides, and no spare
  /// capacity. It waits for the Array's streams.
  /// @use{Array::clone}
  BasicArray clone() const {
    BasicArray result;
    result.shape_ = shape_;
    result.mirror_.reset(mirror().clone());
    return result;
  }

  /// A new Array of the same label, extents and options, to which `options` are added. It holds
  /// zeros, unless `options` has `uninitialized`.
  /// @use{Array::clone}
  BasicArray similar(ArrayOptions options = {}) const {
    auto kept =
        static_cast<unsigned>(buffers().options()) & ~static_cast<unsigned>(uninitialized | packed);
    if (detail::has(buffers().options(), packed)) kept &= ~static_cast<unsigned>(padded);
    return BasicArray(label(), extents(), ArrayOptions{kept} | options);
  }

  /// The number of axes, with that of the samples.
  static constexpr std::size_t rank() { return Extents::rank(); }
  /// The length of an axis if the type fixes it, and otherwise `dyn`.
  /// @needs `axis < rank()`; unchecked.
  static constexpr std::size_t static_extent(std::size_t axis) {
    return Extents::static_extent(axis);
  }
  /// The lengths of all axes; the last is the number of samples.
  Extents extents() const { return withSamples(liveSamples(), detail::Axes<last>{}); }
  /// The length of one axis.
  /// @needs `axis < rank()`; unchecked.
  index_t extent(std::size_t axis) const { return extents().extent(axis); }
  /// The number of samples, which is the length of the last axis.
  std::size_t samples() const { return static_cast<std::size_t>(liveSamples()); }
  /// The number of elements in all samples, without padding.
  std::size_t size() const { return static_cast<std::size_t>(detail::size_of(extents())); }
  /// Whether there are no elements.
  bool empty() const { return size() == 0; }
  /// How many samples fit without reallocation.
  std::size_t capacity() const { return static_cast<std::size_t>(buffers().capacity()); }
  /// How many samples each component has room for: in `layout_soa`, the distance between
  /// components. [Padding](arrays.md#pad-against-cache-conflicts) can make it exceed `capacity()`.
  std::size_t pitch() const { return static_cast<std::size_t>(buffers().pitch()); }
  /// The Array's name in messages and in Kokkos Tools.
  const std::string& label() const { return buffers().label(); }

  /// Which side has the newer values, if either has.
  /// @use{Array::state}
  MirrorState state() const { return mirror().state(); }
  /// The transfers between this Array's sides so far. With one buffer, as on a CPU by default,
  /// there are none.
  /// @use{TransferStats}
  TransferStats transferStats() const { return mirror().stats(); }

  /// A view of the host side, to `read`, `write` or, by default, `read_write`. It downloads if the
  /// host is stale and the intent reads, and puts `stream` after
  /// [conflicting work](streams.md#run-work-in-the-background). Without a stream, it waits for the
  /// Array's streams.
  /// @return A View.
  /// @needs With a stream, the view is used in that stream's order, or after its `sync()`;
  /// unchecked.
  /// @throws std::invalid_argument under `AETHER_MIRROR=check`, if it would miss or overwrite what
  /// was written through a view kept from earlier.
  /// @use{Array::hostView}
  template <Intent Use = Intent::read_write>
  auto hostView(IntentTag<Use> = IntentTag<Use>{}, const StreamRef& stream = detail::no_stream) & {
    return lent<Use, HostSpace>(Side::host, stream);
  }
  /// As `hostView(read)`, for a const Array.
  /// @return A View.
  auto hostView(IntentTag<Intent::read> = read,
                const StreamRef& stream = detail::no_stream) const& {
    return lent<Intent::read, HostSpace>(Side::host, stream);
  }
  /// The same of a temporary Array, as an OwningView.
  /// @return An OwningView.
  template <Intent Use = Intent::read_write>
  auto hostView(IntentTag<Use> = IntentTag<Use>{}, const StreamRef& stream = detail::no_stream) && {
    return owning(lent<Use, HostSpace>(Side::host, stream), Side::host);
  }
  /// The same of a temporary const Array.
  /// @return An OwningView.
  auto hostView(IntentTag<Intent::read> = read,
                const StreamRef& stream = detail::no_stream) const&& {
    return owning(lent<Intent::read, HostSpace>(Side::host, stream), Side::host);
  }

  /// A view of the device side, to `read`, `write` or, by default, `read_write`. It uploads if the
  /// device is stale and the intent reads, and puts `stream` after
  /// [conflicting work](streams.md#run-work-in-the-background). From then on, conflicting calls
  /// come after all that the stream has been given.
  /// @return A View.
  /// @throws std::invalid_argument under `AETHER_MIRROR=check`, as `hostView` does.
  /// @use{Array::deviceView}
  template <Intent Use = Intent::read_write>
  auto deviceView(IntentTag<Use> = IntentTag<Use>{},
                  const StreamRef& stream = detail::no_stream) & {
    return lent<Use, DeviceSpace>(Side::device, stream);
  }
  /// As `deviceView(read)`, for a const Array.
  /// @return A View.
  auto deviceView(IntentTag<Intent::read> = read,
                  const StreamRef& stream = detail::no_stream) const& {
    return lent<Intent::read, DeviceSpace>(Side::device, stream);
  }
  /// The same of a temporary Array, as an OwningView.
  /// @return An OwningView.
  template <Intent Use = Intent::read_write>
  auto deviceView(IntentTag<Use> = IntentTag<Use>{},
                  const StreamRef& stream = detail::no_stream) && {
    return owning(lent<Use, DeviceSpace>(Side::device, stream), Side::device);
  }
  /// The same of a temporary const Array.
  /// @return An OwningView.
  auto deviceView(IntentTag<Intent::read> = read,
                  const StreamRef& stream = detail::no_stream) const&& {
    return owning(lent<Intent::read, DeviceSpace>(Side::device, stream), Side::device);
  }

  /// As `deviceView`, with the same arguments, but gives a `Kokkos::View` that shares ownership.
  /// For `layout_soa` it is `LayoutLeft` and indexed `(sample, components...)`. `padded` among the
  /// arguments says that your code [follows the View's
  /// strides](arrays.md#pad-against-cache-conflicts).
  /// @return A `Kokkos::View`.
  /// @needs The layout is not blocked. Without `padded`, an Array of several components is not
  /// padded, and has had no call that may leave spare capacity since its last `shrink_to_fit()`.
  /// @use{Array::kokkosView}
  template <class... Argument>
  auto kokkosView(const Argument&... arguments) {
    return asKokkos<Side::device>(*this, arguments...);
  }
  /// As `kokkosView`, for a const Array: the elements are const, and the only intent is `read`.
  /// @return A `Kokkos::View`.
  template <class... Argument>
  auto kokkosView(const Argument&... arguments) const {
    return asKokkos<Side::device>(*this, arguments...);
  }
  /// As `hostView`, with the same arguments, but gives a `Kokkos::View` that shares ownership. It
  /// is indexed like that of `kokkosView`.
  /// @return A `Kokkos::View`.
  /// @needs As for `kokkosView`.
  /// @use{Array::kokkosView}
  template <class... Argument>
  auto kokkosHostView(const Argument&... arguments) {
    return asKokkos<Side::host>(*this, arguments...);
  }
  /// As `kokkosHostView`, for a const Array: the elements are const, and the only intent is `read`.
  /// @return A `Kokkos::View`.
  template <class... Argument>
  auto kokkosHostView(const Argument&... arguments) const {
    return asKokkos<Side::host>(*this, arguments...);
  }

  /// Copies all samples from the host side to the device side, whichever is newer, and marks them
  /// as synced. With one buffer nothing moves. Without a stream, it waits for the Array's streams.
  /// @throws std::invalid_argument under `AETHER_MIRROR=check`, if it would overwrite what was
  /// written through a view kept from earlier.
  /// @use{Array::upload}
  void upload(const StreamRef& stream = {}) { upload({0, liveSamples()}, stream); }
  /// As `upload`, from the device side to the host side.
  /// @use{Array::download}
  void download(const StreamRef& stream = {}) { download({0, liveSamples()}, stream); }
  /// Uploads only the samples in `range`. That leaves `state()` as it is, unless they are all.
  /// @needs `0 <= range.begin <= range.end <= samples()`.
  void upload(Range range, const StreamRef& stream = {}) {
    mirror().transfer("Array::upload", Side::device, range, stream);
  }
  /// Downloads only the samples in `range`. That leaves `state()` as it is, unless they are all.
  /// @needs `0 <= range.begin <= range.end <= samples()`.
  void download(Range range, const StreamRef& stream = {}) {
    mirror().transfer("Array::download", Side::host, range, stream);
  }

  /// Sets every element on both sides, which are then synced without a transfer.
  /// @use{Array::fill}
  void fill(const T& value, const StreamRef& stream = {}) {
    const detail::Region region("Array::fill");
    const detail::FillKernel<device_view_type> kernel{view<T, DeviceSpace>(Side::device), value};
    const detail::Operand written[] = {{Intent::write, &mirror()}};
    detail::launch("Array::fill", written, stream, [&] {
      stream.submit([kernel](const DeviceExecutionSpace& space) {
        aether::parallel_for(detail::label<"Array::fill">(), indices(kernel.view), kernel, space);
      });
    });
    mirror().fillHost(std::as_bytes(std::span(&kernel.value, 1)), stream);
  }

  /// Makes room for at least `capacity` samples. Like all [growth](arrays.md#grow-and-shrink), it
  /// waits for the Array's streams, keeps the values of both sides, and changes nothing if it
  /// throws. Reallocation ends the life of views.
  /// @needs The last axis is `dyn`, the layout is not `layout_right`, and `capacity` is not
  /// negative.
  /// @use{Array::reserve}
  template <detail::Integer Count>
  void reserve(Count capacity) {
    detail::Mirror::reserve("Array::reserve", std::array{&growable()},
                            detail::to_size("Array::reserve", capacity));
  }
  /// Sets the number of samples; new ones are zero. It reallocates only beyond `capacity()`, and
  /// may then leave room to spare.
  /// @needs As for `reserve`.
  /// @use{Array::resize}
  template <detail::Integer Count>
  void resize(Count samples) {
    detail::Mirror::resize("Array::resize", std::array{&growable()},
                           detail::to_size("Array::resize", samples));
  }
  /// Removes all samples, and keeps the capacity.
  /// @needs As for `reserve`.
  /// @use{Array::resize}
  void clear() { resize(0); }
  /// Reallocates, if need be, so that `capacity()` equals `samples()`.
  /// @needs As for `reserve`.
  /// @use{Array::reserve}
  void shrink_to_fit() { growable().shrinkToFit(); }

  /// Appends a sample in amortised constant time: an Item, or a number if there are no components.
  /// It brings the host side up to date and writes there, so that side becomes the newer one.
  /// @needs As for `reserve`, and the components' extents are static.
  /// @use{Array::push_back}
  template <class Components = typename detail::Components<Extents>::type>
  void push_back(std::type_identity_t<detail::ItemOf<T, Components>> sample) {
    growable().append();
    if constexpr (last == 0) {
      view<T, HostSpace>(Side::host)(liveSamples() - 1) = sample;
    } else {
      view<T, HostSpace>(Side::host)[liveSamples() - 1] = sample;
    }
  }

 private:
  friend struct detail::ArrayAccess;
  static constexpr const char* unnamed = "aether::Array";

  template <std::size_t... Position, class Tuple>
  static Extents leadingSizes(std::index_sequence<Position...>, [[maybe_unused]] const Tuple& all) {
    return detail::make_extents<Extents>("Array", std::get<Position>(all)...);
  }
  /// Whether `other` has to be copied into this, which it then can be.
  bool keepsAdoptedMemory(const BasicArray& other) const {
    const detail::Mirror* const own = mirror_.get();
    const detail::Mirror* const given = other.mirror_.get();
    if (own == nullptr || !own->adopted() || given == nullptr || given->adopted()) return false;
    if (extents() == other.extents()) return true;
    detail::refuse("Array",
                   {"\"", label(), "\" is adopted with the shape ", detail::shape_of(extents()),
                    " and cannot take ", detail::shape_of(other.extents()),
                    "; assign {} first to end the sharing"});
  }

  static ArrayOptions optionOf(ArrayOptions options) { return options; }
  static ArrayOptions optionOf(const auto&) { return {}; }

  static std::shared_ptr<detail::Mirror> makeMirror(std::string label, const Extents& shape,
                                                    ArrayOptions options) {
    return detail::make_mirror(std::move(label), Storage::format(detail::shape_of(shape)),
                               shape.extent(last), options);
  }

  [[gnu::noinline, gnu::cold]] detail::Mirror& allocateAtFirstUse() const {
    mirror_.offer(makeMirror(unnamed, extents(), {}));
    return *mirror_.get();
  }

  detail::Mirror& mirror() const {
    detail::Mirror* const held = mirror_.get();
    return held != nullptr ? *held : allocateAtFirstUse();
  }

  const detail::Buffers& buffers() const { return mirror().buffers(); }

  detail::Mirror& growable() {
    static_assert(
        static_extent(last) == dyn && detail::order_of<Layout> != detail::AxisOrder::last_fastest,
        "aether::Array: growth needs a dyn last axis, and a layout other than "
        "layout_right, whose components leave no room between them");
    mirror_.revive();
    detail::Mirror& held = mirror();
    held.expectGrowth();
    return held;
  }

  index_t liveSamples() const {
    if constexpr (static_extent(last) != dyn) {
      return static_extent(last);
    } else {
      const detail::Mirror* const held = mirror_.get();
      return held != nullptr ? held->buffers().samples() : 0;
    }
  }

  template <std::size_t... Axis>
  Extents withSamples(index_t samples, std::index_sequence<Axis...>) const {
    return Extents(shape_.extent(Axis)..., samples);
  }

  template <class U, class MemorySpace>
  View<U, Extents, Layout, MemorySpace> view(Side side) const {
    return viewOf<U, MemorySpace>(mirror(), side);
  }

  template <class U, class MemorySpace>
  View<U, Extents, Layout, MemorySpace> viewOf(detail::Mirror& held, Side side) const {
    auto* const data = reinterpret_cast<T*>(held.buffer(side)->data());
    const Extents shape = withSamples(held.buffers().samples(), detail::Axes<last>{});
    return {data, Storage::mapping(shape, held.buffers().pitch())};
  }

  template <Intent Use, class MemorySpace>
  auto lent(Side side, const StreamRef& stream) const {
    detail::Mirror& held = mirror();
    const auto result = viewOf<Element<Use>, MemorySpace>(held, side);
    held.lend(side, Use, stream);
    return result;
  }

  template <class Handed>
  OwningView<Handed> owning(const Handed& handed, Side side) const {
    return {handed, detail::ViewOwner(mirror_.shareSide(side))};
  }

  template <Side Of, class Self, class... Argument>
  static auto asKokkos(Self& self, const Argument&... arguments) {
    if (!detail::has((ArrayOptions{} | ... | optionOf(arguments)), padded))
      self.buffers().requirePacked(Of == Side::host ? "Array::kokkosHostView"
                                                    : "Array::kokkosView");
    const auto lend = [&](const auto&... others) {
      if constexpr (Of == Side::host) {
        return self.hostView(others...);
      } else {
        return self.deviceView(others...);
      }
    };
    const auto view = std::apply(lend, std::tuple_cat(detail::unless_options(arguments)...));
    using Handed = decltype(view);
    return Storage::template live<typename Handed::element_type, typename Handed::memory_space>(
        *self.mirror().buffer(Of), self.liveSamples());
  }

  // The mirror knows the last extent. Reading may sync or allocate.
  Extents shape_{};
  mutable detail::MirrorHolder mirror_;
};

/// The `BasicArray` of any number of samples of the shape `Component...`, in `layout_soa`. The
/// samples of each component lie side by side.
/// @use{Array}
template <class T, std::size_t... Component>
using Array = BasicArray<T, extents<Component..., dyn>, layout_soa>;

/// As `Array`, in `layout_blocked`, which suits samples of many components. A block is a cache line
/// wide on a CPU, whatever the compiler's flags, and 32 samples on a GPU.
/// @use{BlockedArray}
template <class T, std::size_t... Component>
using BlockedArray =
    BasicArray<T, extents<Component..., dyn>, layout_blocked<detail::block_for<T>>>;

namespace detail {

template <class T>
inline constexpr bool is_array = false;
template <class T, class Extents, class LayoutTag>
inline constexpr bool is_array<BasicArray<T, Extents, LayoutTag>> = true;

/// Whether it is a part of an Array or a view, as expr/ makes them, with `view` and
/// `array(function)`.
template <class T>
inline constexpr bool is_part = false;

template <class T>
concept AnyArray = is_array<std::remove_cvref_t<T>>;

/// What the library needs of an Array beyond its public interface.
struct ArrayAccess {
  template <AnyArray Owner>
  static const std::shared_ptr<Mirror>& mirror(const Owner& array) {
    array.mirror();
    return array.mirror_.shared();
  }

  template <AnyArray Owner>
  static std::shared_ptr<ArrayAnchor> anchor(Owner& array) {
    return array.mirror_.anchor(&array);
  }

  /// The Array of `mirror`, which has that type's format. Its components are static.
  template <AnyArray Owner>
  static Owner of(std::shared_ptr<Mirror> mirror) {
    Owner array;
    array.mirror_.reset(std::move(mirror));
    return array;
  }

  /// For an Array whose number of samples is about to change.
  template <AnyArray Owner>
  static Mirror& growable(Owner& array) {
    return array.growable();
  }

  /// Puts `fresh` in an Array's place. What has stored the old memory then finds it resized.
  template <AnyArray Owner>
  static void reallocate(Owner& array, Owner fresh) {
    array.keepsAdoptedMemory(fresh);  // The shapes differ, so this refuses an adopted one.
    if (Mirror* const old = array.mirror_.get()) old->abandon();
    array = std::move(fresh);
  }

  /// The device side, with nothing moved or recorded.
  template <AnyArray Owner>
  static auto deviceView(const Owner& array) {
    return array.template view<typename Owner::value_type, DeviceSpace>(Side::device);
  }

  template <AnyArray Owner>
  static CopySide copySide(const Owner& array, Side side) {
    using T = typename Owner::value_type;
    const BufferPtr& buffer = array.mirror().buffer(side);
    return {footprint_of(array.template view<T, HostSpace>(side)), buffer->device(), alignof(T),
            buffer};
  }
};

}  // namespace detail
}  // namespace aether
