// Random sequences of operations on an Array, each on a random stream or on none, against a
// std::vector. Nothing here orders the streams: the Array must.

#include <aether/aether.h>
#include <support/gate.h>
#include <support/test.h>

#include <deque>

namespace model_tests {

using Sample = std::array<int, 2>;

template <class View>
struct AddOnDevice {
  View view;
  int amount;
  KOKKOS_FUNCTION void operator()(index_t c, index_t i) const { view(c, i) += amount; }
};

struct FirstIsMultipleOf {
  int divisor;
  KOKKOS_FUNCTION bool operator()(const aether::Item<int, 2>& x) const {
    return x(0) % divisor == 0;
  }
};

template <class Layout>
class Machine {
  using Subject = aether::BasicArray<int, aether::extents<2, dyn>, Layout>;

 public:
  explicit Machine(unsigned seed) : random_(seed) {}

  void step() {
    using Operation = void (Machine::*)();
    constexpr Operation operations[] = {
        &Machine::editOnHost, &Machine::addOnDevice, &Machine::overwrite, &Machine::transfer,
        &Machine::grow,       &Machine::push,        &Machine::gather,    &Machine::scatter,
        &Machine::erase,      &Machine::replace,     &Machine::verify,    &Machine::compute,
        &Machine::snapshot};
    (this->*operations[random_.integer(0, std::ssize(operations) - 1)])();
    ASSERT_EQ(array_.samples(), model_.size());
    ASSERT_GE(array_.capacity(), model_.size());
  }

  void verify() {
    std::vector<Sample> seen(model_.size());
    const auto into = viewOf(seen);
    const aether::StreamRef stream = anyStream();
    const std::size_t before = array_.transferStats().transfers();
    const bool on_host = random_.oneIn(2);
    const bool stale = array_.state() == (on_host ? aether::MirrorState::device_newer
                                                  : aether::MirrorState::host_newer);
    if (on_host) {
      aether::copy(array_.hostView(aether::read), into);
    } else {
      aether::copy(array_.deviceView(aether::read, stream), into, stream);
      stream.sync();
    }
    ASSERT_TRUE(seen == model_);
    ASSERT_LE(array_.transferStats().transfers() - before, stale ? 1U : 0U);
  }

  /// Compares the copies that were queued along the way with the model as it was then.
  void verifySnapshots() {
    for (const aether::Stream& stream : streams_) stream.sync();
    instance_.fence();
    aether::DeviceExecutionSpace().fence();
    for (const auto& [seen, expected] : snapshots_) ASSERT_TRUE(seen == expected);
  }

 private:
  /// Often one that lags, so that a missing wait shows.
  aether::StreamRef anyStream() {
    const std::array<aether::StreamRef, 5> all{
        {{}, streams_[0], streams_[1], instance_, aether::DeviceExecutionSpace()}};
    const aether::StreamRef& stream = all[random_.integer(0, std::ssize(all) - 1)];
    if (stream.deferred() && random_.oneIn(2)) {
      const test::Delay delay(stream, std::chrono::microseconds(200));
    }
    return stream;
  }

  index_t size() const { return std::ssize(model_); }
  int value() { return static_cast<int>(random_.integer(1, 999)); }
  static auto viewOf(std::vector<Sample>& samples) {
    return aether::make_view<int, 2, dyn>(reinterpret_cast<int*>(samples.data()),
                                          aether::layout_left{}, samples.size());
  }

  void editOnHost() {
    if (model_.empty()) return;
    const index_t i = random_.integer(0, size() - 1);
    array_.hostView(aether::read_write)(1, i) = model_[i][1] = value();
  }

  void addOnDevice() {
    const aether::StreamRef stream = anyStream();
    const auto view = array_.deviceView(aether::read_write, stream);
    const AddOnDevice<decltype(view)> kernel{view, value()};
    aether::parallel_for("add", aether::indices(view), kernel, stream);
    for (Sample& sample : model_) sample = {sample[0] + kernel.amount, sample[1] + kernel.amount};
  }

  void compute() {
    const int amount = value();
    aether::assign(array_, array_ + amount, anyStream());
    index_t total = 0;
    for (Sample& sample : model_) total += (sample[0] += amount) + (sample[1] += amount);
    if (random_.oneIn(4)) {
      ASSERT_EQ(aether::sum(array_, anyStream()), total);
    }
  }

  void snapshot() {
    snapshots_.emplace_back(std::vector<Sample>(model_.size()), model_);
    aether::copy(array_, viewOf(snapshots_.back().first), anyStream());
  }

  void overwrite() {
    if (random_.oneIn(3)) {
      const int filling = value();
      std::ranges::fill(model_, Sample{filling, filling});
      return array_.fill(filling, anyStream());
    }
    for (Sample& sample : model_) sample = {value(), value()};
    random_.oneIn(2) ? aether::copy(viewOf(model_), array_)
                     : aether::copy(viewOf(model_), array_.hostView(aether::write));
  }

  void transfer() {
    const index_t begin = random_.oneIn(2) ? 0 : random_.integer(0, size());
    const auto range =
        aether::range(begin, random_.oneIn(2) ? size() : random_.integer(begin, size()));
    array_.state() == aether::MirrorState::host_newer ? array_.upload(range, anyStream())
                                                      : array_.download(range, anyStream());
  }

  void grow() {
    const index_t count = random_.integer(0, random_.oneIn(4) ? 3000 : 30);
    if (random_.oneIn(4)) return array_.reserve(count);
    if (random_.oneIn(4)) return array_.shrink_to_fit();
    random_.oneIn(10) ? (array_.clear(), model_.clear())
                      : (array_.resize(count), model_.resize(count));
  }

  void push() {
    model_.push_back({value(), value()});
    array_.push_back({model_.back()[0], model_.back()[1]});
  }

  void gather() {
    aether::Array<int> indices;
    std::vector<Sample> picked;
    for (index_t left = random_.integer(0, size() * 3 / 2); left > 0; --left) {
      const index_t index = random_.integer(0, size() - 1);
      indices.push_back(static_cast<int>(index));
      picked.push_back(model_[index]);
    }
    array_ = aether::gather(array_, indices, anyStream());
    model_ = picked;
  }

  void scatter() {
    auto places = test::counting<index_t>(model_.size());
    std::ranges::shuffle(places, random_.engine());
    places.resize(places.size() / 2);
    aether::Array<index_t> indices;
    aether::Array<int, 2> values;
    for (const index_t place : places) {
      model_[place] = {value(), value()};
      indices.push_back(place);
      values.push_back({model_[place][0], model_[place][1]});
    }
    aether::scatter(values, indices, array_, anyStream());
  }

  void erase() {
    const auto divisor = static_cast<int>(random_.integer(2, 9));
    ASSERT_EQ(aether::erase_if(array_, FirstIsMultipleOf{divisor}),
              std::erase_if(model_, [&](const Sample& x) { return x[0] % divisor == 0; }));
  }

  void replace() { array_ = array_.clone(); }

  test::Random random_;
  std::deque<std::pair<std::vector<Sample>, std::vector<Sample>>> snapshots_;
  std::array<aether::Stream, 2> streams_;
  aether::DeviceExecutionSpace instance_ = aether::Stream().space();
  Subject array_;
  std::vector<Sample> model_;
};

template <class Layout>
void run_machines() {
  for (unsigned seed = 0; seed < 10; ++seed) {
    Machine<Layout> machine(seed);
    for (int step = 0; step < 200; ++step) {
      ASSERT_NO_FATAL_FAILURE(machine.step()) << "seed " << seed << ", step " << step;
    }
    machine.verify();
    ASSERT_NO_FATAL_FAILURE(machine.verifySnapshots()) << "seed " << seed;
  }
}

class InEachMode : public testing::TestWithParam<const char*> {};

TEST_P(InEachMode, AnArrayBehavesAsAVector) {
  const test::MirrorMode mode(GetParam());
  run_machines<aether::layout_soa>();
  run_machines<aether::layout_left>();
}
INSTANTIATE_TEST_SUITE_P(Mirror, InEachMode, testing::Values("auto", "separate", "check"));

}  // namespace model_tests
