#include "copy_case.h"

#include <aether/aether.h>

#include <fstream>
#include <map>
#include <sstream>

#include "support/contest.h"
#include "support/pages.h"

namespace perf {
namespace {

using aether::dyn;
using aether::index_t;
constexpr std::size_t highest_rank = 8;

template <class T>
auto view_of(T* data, const Sizes& shape, const Sizes& strides) {
  std::array<index_t, highest_rank> all_extents{1, 1, 1, 1, 1, 1, 1, 1};
  std::array<index_t, highest_rank> all_strides{};
  std::ranges::copy(shape, all_extents.begin());
  std::ranges::copy(strides, all_strides.begin());
  return aether::make_device_view<T, dyn, dyn, dyn, dyn, dyn, dyn, dyn, dyn>(data, all_extents,
                                                                             all_strides);
}

index_t span_of(const CopyCase& copy, const Sizes& strides, index_t offset) {
  index_t lowest = offset;
  index_t highest = offset;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    (strides[axis] < 0 ? lowest : highest) += (copy.shape[axis] - 1) * strides[axis];
  }
  if (lowest < 0) throw std::invalid_argument(copy.name + " reaches before its buffer");
  return highest + 1;
}

std::vector<Contender> rivals(const CopyCase& copy, void* from, void* to) {
  if (std::getenv("AETHER_PERF_ALONE") != nullptr) return {};
  std::vector<Contender> all{{"deep_copy", kokkos_deep_copy(copy, from, to)},
                             {"Eigen", eigen_shuffle(copy, from, to)},
                             {"CCCL", cccl_copy(copy, from, to)}};
  std::erase_if(all, [](const Contender& rival) { return !rival.run; });
  return all;
}

enum class Against : std::uint8_t { memcpy, rivals };

template <class From, class To>
void contest(benchmark::State& state, const CopyCase& copy, Against against) {
  index_t size = 1;
  for (const index_t extent : copy.shape) size *= extent;
  // What lies between a side's elements comes with their cache lines.
  const auto touched = [&](const Sizes& strides, index_t element_size) {
    const index_t least =
        std::abs(std::ranges::min(strides, {}, [](index_t s) { return std::abs(s); }));
    return size * std::clamp<index_t>(least * element_size, element_size, 64);
  };
  const std::size_t bytes =
      (touched(copy.sourceStrides, sizeof(From)) + touched(copy.destinationStrides, sizeof(To))) /
      2;
  // Plain Kokkos allocations, as a user's own data would be: no huge pages are asked for.
  const auto allocate = [&](index_t elements, std::size_t element_size) {
    const std::size_t length = std::max(bytes, elements * element_size);
    return copy.likeArrays ? like_an_array<Kokkos::View<char*>>(length)
                           : Kokkos::View<char*>("perf", length);
  };
  const auto in = allocate(span_of(copy, copy.sourceStrides, copy.sourceOffset), sizeof(From));
  const auto out =
      allocate(span_of(copy, copy.destinationStrides, copy.destinationOffset), sizeof(To));
  Kokkos::deep_copy(in, 1);
  From* const from = reinterpret_cast<From*>(in.data()) + copy.sourceOffset;
  To* const to = reinterpret_cast<To*>(out.data()) + copy.destinationOffset;
  const auto source = view_of(from, copy.shape, copy.sourceStrides);
  const auto destination = view_of(to, copy.shape, copy.destinationStrides);

  Contest entry{.aether = [&] { aether::copy(source, destination); },
                .baselines = {{"memcpy", [&] { copy_bytes(out.data(), in.data(), bytes); }}},
                .target = aether::detail::gpu_build ? 0.85 : copy.target,
                .batch = bytes < 1 << 20 ? 100 : 1};
  if (!copy.repeated) entry.prepare = aether::detail::forget_races;
  if (against == Against::rivals) {
    entry.baselines = rivals(copy, from, to);
    entry.target = 0.95;
  } else if (!aether::detail::gpu_build && !copy.likeArrays && !copy.repeated) {
    entry.others = rivals(copy, from, to);
  }
  run(state, entry);
}

Sizes parse_sizes(const std::string& text) {
  Sizes sizes;
  std::istringstream list(text);
  for (std::string item; std::getline(list, item, ',');) sizes.push_back(std::stoll(item));
  return sizes;
}

}  // namespace

void add_copy(const CopyCase& copy) {
  using Body = void (*)(benchmark::State&, const CopyCase&, Against);
  static const std::map<std::string, Body> bodies{
      {"int8 int8", contest<std::int8_t, std::int8_t>},
      {"uint8 uint8", contest<std::int8_t, std::int8_t>},
      {"int16 int16", contest<std::int16_t, std::int16_t>},
      {"int32 int32", contest<float, float>},
      {"int64 int64", contest<double, double>},
      {"float32 float32", contest<float, float>},
      {"float64 float64", contest<double, double>},
      {"float64 float32", contest<double, float>},
      {"float32 float64", contest<float, double>}};
  const auto body = bodies.find(copy.sourceType + " " + copy.destinationType);
  if (body == bodies.end()) {
    throw std::invalid_argument(copy.name + ": no benchmark copies " + copy.sourceType + " to " +
                                copy.destinationType);
  }
  if (copy.shape.size() > highest_rank || copy.sourceStrides.size() != copy.shape.size() ||
      copy.destinationStrides.size() != copy.shape.size()) {
    throw std::invalid_argument(copy.name + ": give up to 8 extents, and two strides for each");
  }
  const auto enter = [&](const std::string& name, Against against) {
    add(name, [=](benchmark::State& state) { body->second(state, copy, against); }, 11);
  };
  enter(copy.name, Against::memcpy);
  if (aether::detail::gpu_build && !rivals(copy, nullptr, nullptr).empty()) {
    enter("rivals in " + copy.name, Against::rivals);
  }
}

namespace {

/// A header line, then one copy on each: see docs/reference/performance.md.
void register_copy_table(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line)) throw std::invalid_argument("cannot read " + path);
  while (std::getline(file, line)) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    std::istringstream fields(line);
    CopyCase copy;
    std::array<std::string, 3> lists;
    if (!(fields >> copy.name >> copy.sourceType >> copy.destinationType >> lists[0] >> lists[1] >>
          copy.sourceOffset >> lists[2] >> copy.destinationOffset)) {
      throw std::invalid_argument("this row does not have the eight columns: " + line);
    }
    copy.name = "table/" + copy.name;
    copy.shape = parse_sizes(lists[0]);
    copy.sourceStrides = parse_sizes(lists[1]);
    copy.destinationStrides = parse_sizes(lists[2]);
    add_copy(copy);
  }
}

[[maybe_unused]] const bool reads_tables = (register_cases = register_copy_table) != nullptr;

}  // namespace
}  // namespace perf
