// Whether the values of a file fit another element type.

#include <aether/exec/chunks.h>
#include <aether/io/npy_job.h>

#include <charconv>
#include <cmath>
#include <cstring>

namespace aether::detail {
namespace {

/// What an element type holds, apart from rounding: the magnitudes below `limit`, or whole numbers
/// from `lowest` to below that.
struct Room {
  bool whole;
  double lowest;
  double limit;
};

int real_bits(DLDataType dtype) { return dtype.code == kDLComplex ? dtype.bits / 2 : dtype.bits; }

Room room_of(DLDataType dtype) {
  const int bits = real_bits(dtype);
  if (dtype.code == kDLBool) return {true, 0, 2};
  if (dtype.code == kDLUInt) return {true, 0, std::ldexp(1, bits)};
  if (dtype.code == kDLInt) return {true, -std::ldexp(1, bits - 1), std::ldexp(1, bits - 1)};
  // From halfway to the next power of two on, a number rounds to infinity. A Half is rounded twice.
  const double limit = bits == 16   ? 65520 - 0x1p-9
                       : bits == 32 ? 0x1p128 - 0x1p103
                                    : std::numeric_limits<double>::infinity();
  return {false, -limit, limit};
}

bool takes_all(const Room& room, const Room& stored) {
  return (stored.whole || !room.whole) && stored.lowest >= room.lowest &&
         stored.limit <= room.limit;
}

template <class Value>
bool fits(Value value, const Room& room) {
  if constexpr (std::is_integral_v<Value>) {
    // No double lies between the largest 64-bit integers and their limit.
    if (room.whole && value > 0) {
      return room.limit >= 0x1p64 ||
             static_cast<std::uint64_t>(value) < static_cast<std::uint64_t>(room.limit);
    }
  }
  const auto real = static_cast<double>(value);
  if (!room.whole) return !std::isfinite(real) || std::abs(real) < room.limit;
  return real >= room.lowest && real < room.limit && real == std::trunc(real);
}

std::vector<index_t> place_of(const NpyHeader& header, index_t element) {
  const std::size_t rank = header.shape.size();
  std::vector<index_t> place(rank);
  for (std::size_t k = 0; k < rank; ++k) {
    const std::size_t axis = header.fortranOrder ? k : rank - 1 - k;
    place[axis] = element % header.shape[axis];
    element /= header.shape[axis];
  }
  return place;
}

/// The position and the text of the first of these numbers that does not fit.
template <class Stored>
std::optional<std::pair<index_t, std::string>> find_misfit(std::span<const std::byte> bytes,
                                                           const Room& room) {
  using Value = std::conditional_t<std::is_same_v<Stored, Half>, float, Stored>;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Stored)) {
    Stored stored;
    std::memcpy(static_cast<void*>(&stored), bytes.data() + at, sizeof(Stored));
    const auto value = static_cast<Value>(stored);
    if (fits(value, room)) continue;
    std::array<char, 32> text{};
    std::to_chars(text.data(), text.data() + text.size() - 1, value);
    return std::pair(static_cast<index_t>(at / sizeof(Stored)), std::string(text.data()));
  }
  return std::nullopt;
}

}  // namespace

bool may_not_fit(DLDataType dtype, const NpyDestination& destination) {
  return destination.dtype && !takes_all(room_of(*destination.dtype), room_of(dtype));
}

void require_box_fits(const File& file, const NpyHeader& box, std::span<const std::byte> bytes,
                      index_t first, std::span<const index_t> corner,
                      const NpyDestination& destination) {
  if (!may_not_fit(box.dtype, destination)) return;
  const Room room = room_of(*destination.dtype);
  const bool complex = box.dtype.code == kDLComplex;
  const DLDataType part{complex ? std::uint8_t{kDLFloat} : box.dtype.code,
                        static_cast<std::uint8_t>(real_bits(box.dtype)), 1};
  decltype(find_misfit<double>(bytes, room)) misfit;
  visit_dtype(part, [&]<class Stored>(std::type_identity<Stored>) {
    if constexpr (RealNumber<Stored> && !std::is_same_v<Stored, bool>)
      misfit = find_misfit<Stored>(bytes, room);
  });
  if (!misfit) return;
  std::vector<index_t> place = place_of(box, (first + misfit->first) / (complex ? 2 : 1));
  std::ranges::transform(corner, place, place.begin(), std::plus{});
  file.refuse({"holds ", misfit->second, " at ", place, ", which does not fit ",
               destination.typeName, "; load it into an Array of its own type"});
}

void require_values_fit(const SystemFile& file, const NpyHeader& header,
                        const NpyDestination& destination, int share, int shares) {
  if (!may_not_fit(header.dtype, destination)) return;
  const index_t size = real_bits(header.dtype) / 8;
  const index_t count =
      checked_size(file.function(), header.shape) * (header.dtype.code == kDLComplex ? 2 : 1);
  const index_t end = part_begin(count, shares, share + 1);
  constexpr index_t piece = 1 << 15;
  std::vector<std::byte> buffer(static_cast<std::size_t>(std::min(piece, count) * size));
  for (index_t first = part_begin(count, shares, share); first < end; first += piece) {
    const std::span bytes(buffer.data(),
                          static_cast<std::size_t>(std::min(piece, end - first) * size));
    file.read(header.offset + first * size, bytes);
    reverse_bytes(bytes, header.swapped ? size : 1);
    require_box_fits(file, header, bytes, first, {}, destination);
  }
}

}  // namespace aether::detail
