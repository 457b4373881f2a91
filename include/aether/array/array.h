#pragma once

#include <aether/array/adoption.h>
#include <aether/array/launch.h>
#include <aether/exec/label.h>
#include <aether/exec/parallel_for.h>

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

struct ArrayAccess;

}  // namespace detail

/// Owns samples on the device and mirrors them on the host. It is move-only, and like a standard
/// container it is for one thread at a time, unless all only read a side that is up to date. Views
/// of it last until it grows.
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

 public:
  using value_type = T;
  using extents_type = Extents;
  using layout_type = Layout;
  using host_view_type = View<T, Extents, Layout, HostSpace>;
  using device_view_type = View<T, Extents, Layout, DeviceSpace>;

  /// Every dynamic extent is zero. Nothing is allocated until the Array is used.
  BasicArray() = default;

  /// One size for each dynamic axis, in index order, then any of `uninitialized`, `packed` and
  /// `pinned`.
  template <detail::SizeOrOption... Argument>
  explicit BasicArray(std::string label, Argument... arguments)
      : BasicArray(std::move(label),
                   leadingSizes(std::make_index_sequence<(0 + ... + detail::Integer<Argument>)>{},
                                std::tuple(arguments...)),
                   (ArrayOptions{} | ... | optionOf(arguments))) {}

  template <detail::SizeOrOption First, detail::SizeOrOption... Rest>
  explicit BasicArray(First first, Rest... rest) : BasicArray(unnamed, first, rest...) {}

  BasicArray(std::string label, const Extents& shape, ArrayOptions options = {})
      : shape_(detail::checked_extents<Extents>("Array", detail::shape_of(shape))),
        mirror_(makeMirror(std::move(label), options)) {}

  explicit BasicArray(const Extents& shape, ArrayOptions options = {})
      : BasicArray(unnamed, shape, options) {}

  // A compiler shows these lines with its error.
  BasicArray(const BasicArray&) = delete;             // Use x.clone(), or take a view.
  BasicArray& operator=(const BasicArray&) = delete;  // Use aether::assign(z, x).

  /// A moved-from Array has no samples, or fresh zeros if their number is static.
  BasicArray(BasicArray&& other) noexcept = default;
  BasicArray& operator=(BasicArray&& other) noexcept = default;

  /// Evaluates an expression, or repeats a scalar or an Item.
  template <class Source>
    requires requires { sizeof(detail::ArrayAssignment<Source>); }
  BasicArray& operator=(const Source& source) {
    detail::ArrayAssignment<Source>::assign(*this, source);
    return *this;
  }

  /// Shares the memory of a LayoutLeft Kokkos::View or Kokkos::DualView, indexed (sample, ...).
  /// Until the Array grows, it and a DualView keep one record of the newer side.
  template <class KokkosViewOrDualView>
  static BasicArray adopt(const KokkosViewOrDualView& source) {
    using Adoption = detail::Adoption<T, Extents, Layout>;
    BasicArray array;
    array.mirror_ = Adoption::mirror(source);
    if constexpr (detail::DualView<KokkosViewOrDualView>) {
      array.shape_ = Adoption::extentsOf(source.view_device());
    } else {
      array.shape_ = Adoption::extentsOf(source);
    }
    return array;
  }

  /// A copy of both sides and of the record.
  BasicArray clone() const {
    BasicArray result;
    result.shape_ = shape_;
    result.mirror_ = mirror().clone();
    return result;
  }

  /// A new Array of the same label, extents and options: zeros, unless `uninitialized`.
  BasicArray similar(ArrayOptions options = {}) const {
    const auto kept =
        static_cast<unsigned>(buffers().options()) & ~static_cast<unsigned>(uninitialized);
    return BasicArray(label(), extents(), ArrayOptions{kept} | options);
  }

  static constexpr std::size_t rank() { return Extents::rank(); }
  static constexpr std::size_t static_extent(std::size_t axis) {
    return Extents::static_extent(axis);
  }
  Extents extents() const { return withSamples(detail::Axes<last>{}); }
  index_t extent(std::size_t axis) const { return extents().extent(axis); }
  std::size_t samples() const { return static_cast<std::size_t>(liveSamples()); }
  std::size_t size() const { return static_cast<std::size_t>(detail::size_of(extents())); }
  bool empty() const { return size() == 0; }
  std::size_t capacity() const { return static_cast<std::size_t>(buffers().capacity()); }
  /// How many samples each component has room for: in layout_soa, the distance between components.
  std::size_t pitch() const { return static_cast<std::size_t>(buffers().pitch()); }
  const std::string& label() const { return buffers().label(); }

  MirrorState state() const { return mirror().record().state(); }
  TransferStats transferStats() const { return mirror().record().stats(); }

  /// These never move data. A writable one marks its side as the newer, unless it is stale.
  host_view_type hostView() { return plain<T, HostSpace>(Side::host); }
  device_view_type deviceView() { return plain<T, DeviceSpace>(Side::device); }
  auto hostView() const { return plain<const T, HostSpace>(Side::host); }
  auto deviceView() const { return plain<const T, DeviceSpace>(Side::device); }

  /// These move data if the side is stale and the intent needs it, and put `stream` after
  /// conflicting work. Without a stream, a host view waits for the Array's streams.
  template <Intent Use>
  auto hostView(IntentTag<Use>, const StreamRef& stream = detail::no_stream) {
    return tracked<Use, HostSpace>(Side::host, stream);
  }
  template <Intent Use>
  auto deviceView(IntentTag<Use>, const StreamRef& stream = detail::no_stream) {
    return tracked<Use, DeviceSpace>(Side::device, stream);
  }
  auto hostView(IntentTag<Intent::read>, const StreamRef& stream = detail::no_stream) const {
    return tracked<Intent::read, HostSpace>(Side::host, stream);
  }
  auto deviceView(IntentTag<Intent::read>, const StreamRef& stream = detail::no_stream) const {
    return tracked<Intent::read, DeviceSpace>(Side::device, stream);
  }

  /// deviceView and hostView, with the same arguments, as a Kokkos::View that shares ownership. For
  /// layout_soa it is LayoutLeft and indexed (sample, components...). Kokkos's ScatterView loses
  /// sums on a padded view, as this may be: use an Accumulator.
  template <class... Argument>
  auto kokkosView(const Argument&... arguments) {
    return asKokkos(deviceView(arguments...), Side::device);
  }
  template <class... Argument>
  auto kokkosView(const Argument&... arguments) const {
    return asKokkos(deviceView(arguments...), Side::device);
  }
  template <class... Argument>
  auto kokkosHostView(const Argument&... arguments) {
    return asKokkos(hostView(arguments...), Side::host);
  }
  template <class... Argument>
  auto kokkosHostView(const Argument&... arguments) const {
    return asKokkos(hostView(arguments...), Side::host);
  }

  /// These always move the live samples, where there are two buffers. Moving only a range leaves
  /// the record as it is.
  void upload(const StreamRef& stream = {}) { upload({0, liveSamples()}, stream); }
  void download(const StreamRef& stream = {}) { download({0, liveSamples()}, stream); }
  void upload(Range range, const StreamRef& stream = {}) {
    mirror().transfer("Array::upload", Side::device, range, stream);
  }
  void download(Range range, const StreamRef& stream = {}) {
    mirror().transfer("Array::download", Side::host, range, stream);
  }

  /// Sets every element on both sides.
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

  /// Growth keeps the values of both sides, and changes nothing if it throws.
  template <detail::Integer Count>
  void reserve(Count capacity) {
    detail::Mirror::reserve("Array::reserve", std::array{&growable()},
                            detail::to_size("Array::reserve", capacity));
  }
  /// New samples are zero.
  template <detail::Integer Count>
  void resize(Count samples) {
    detail::Mirror::resize("Array::resize", std::array{&growable()},
                           detail::to_size("Array::resize", samples));
  }
  void clear() { resize(0); }
  void shrink_to_fit() { growable().shrinkToFit(); }

  /// Appends on the host side, which becomes the newer one. Amortised constant time.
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
  static ArrayOptions optionOf(ArrayOptions options) { return options; }
  static ArrayOptions optionOf(detail::Integer auto) { return {}; }

  std::shared_ptr<detail::Mirror> makeMirror(std::string label, ArrayOptions options) const {
    const detail::Region region("Array");
    return std::make_shared<detail::Mirror>(
        std::move(label), Storage::format(detail::shape_of(shape_)), shape_.extent(last), options);
  }

  detail::Mirror& mirror() const {
    if (!mirror_) [[unlikely]] {
      shape_ = extents();
      mirror_ = makeMirror(unnamed, {});
    }
    return *mirror_;
  }

  const detail::Buffers& buffers() const { return mirror().buffers(); }

  detail::Mirror& growable() {
    static_assert(
        static_extent(last) == dyn && detail::order_of<Layout> != detail::AxisOrder::last_fastest,
        "aether::Array: growth needs a dyn last axis, and a layout other than "
        "layout_right, whose components leave no room between them");
    return mirror();
  }

  index_t liveSamples() const {
    if constexpr (static_extent(last) != dyn) {
      return static_extent(last);
    } else {
      return mirror_ ? mirror_->buffers().samples() : 0;
    }
  }

  template <std::size_t... Axis>
  Extents withSamples(std::index_sequence<Axis...>) const {
    return Extents(shape_.extent(Axis)..., liveSamples());
  }

  template <class U, class MemorySpace>
  View<U, Extents, Layout, MemorySpace> view(Side side) const {
    auto* const data = reinterpret_cast<T*>(mirror().buffer(side)->data());
    return {data, Storage::mapping(extents(), mirror_->buffers().pitch())};
  }

  template <class U, class MemorySpace>
  auto plain(Side side) const {
    const auto result = view<U, MemorySpace>(side);
    mirror_->look(side, !std::is_const_v<U>);
    return result;
  }

  template <Intent Use, class MemorySpace>
  auto tracked(Side side, const StreamRef& stream) const {
    const auto result = view<Element<Use>, MemorySpace>(side);
    mirror_->lend(side, Use, stream);
    return result;
  }

  template <class Handed>
  auto asKokkos(const Handed&, Side side) const {
    return Storage::template live<typename Handed::element_type, typename Handed::memory_space>(
        *mirror_->buffer(side), liveSamples());
  }

  // The mirror knows the last extent. Reading may sync or allocate, so both are mutable.
  mutable Extents shape_{};
  mutable std::shared_ptr<detail::Mirror> mirror_;
};

/// Samples of the shape `Component...`, each component's side by side.
template <class T, std::size_t... Component>
using Array = BasicArray<T, extents<Component..., dyn>, layout_soa>;

namespace detail {

template <class T>
inline constexpr bool is_array = false;
template <class T, class Extents, class LayoutTag>
inline constexpr bool is_array<BasicArray<T, Extents, LayoutTag>> = true;

template <class T>
concept AnyArray = is_array<std::remove_cvref_t<T>>;

/// What the library needs of an Array beyond its public interface.
struct ArrayAccess {
  template <AnyArray Owner>
  static const std::shared_ptr<Mirror>& mirror(const Owner& array) {
    array.mirror();
    return array.mirror_;
  }

  /// For an Array whose number of samples is about to change.
  template <AnyArray Owner>
  static Mirror& growable(Owner& array) {
    return array.growable();
  }

  /// Puts `fresh` in an Array's place. What has stored the old memory then finds it resized.
  template <AnyArray Owner>
  static void reallocate(Owner& array, Owner fresh) {
    if (array.mirror_) array.mirror_->abandon();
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
