#include <support/arrays.h>

namespace zip_tests {

using aether::Array;
using test::array_of;
using test::values_of;
using testing::ElementsAre;

/// Fields of several types and layouts, whose values all follow from `id`.
struct Particles {
  Array<int> id;
  Array<double, 3> x;
  aether::BasicArray<std::int16_t, aether::extents<dyn, dyn>, aether::layout_left> tags;

  explicit Particles(const std::vector<int>& ids)
      : id(array_of(ids)), x(ids.size()), tags(3, ids.size()) {
    const auto position = x.hostView(aether::write);
    const auto tag = tags.hostView(aether::write);
    test::for_each_index(x.extents(), [&](int c, int i) {
      position(c, i) = ids[i] * (c + 0.5);
      tag(c, i) = static_cast<std::int16_t>(ids[i] % 1000 * c);
    });
  }

  auto all() { return aether::zip(x, tags, id); }

  void expectIds(const std::vector<int>& ids) const {
    ASSERT_TRUE(values_of(id) == ids);
    ASSERT_TRUE(x.samples() == ids.size() && tags.samples() == ids.size());
    test::expect_elements(x, [&](int c, int i) { return ids[i] * (c + 0.5); }, 0);
    test::expect_elements(tags, [&](int c, int i) { return ids[i] % 1000 * c; }, 0);
  }
};

TEST(Zip, FollowsAVectorThroughRandomChanges) {
  test::Random random(10);
  const aether::Stream stream;
  std::vector<int> ids;
  Particles particles(ids);
  const auto all = particles.all();
  for (int change = 0; change < 60; ++change) {
    const aether::StreamRef where = random.oneIn(2) ? stream : aether::StreamRef();
    const std::size_t capacity = particles.x.capacity();
    if (change % 4 == 0) {
      const auto added = test::counting<int>(random.integer(0, 3000), random.integer(0, 9999));
      all.append(Particles(added).all());
      ids.insert(ids.end(), added.begin(), added.end());
    } else if (change % 4 == 1) {
      const auto order = aether::argsort(particles.id % 17, where);
      all.reorder(order, where);
      ids = test::stably_sorted(ids, [](int a, int b) { return a % 17 < b % 17; });
    } else if (change % 4 == 2) {
      const auto modulus = static_cast<int>(random.integer(1, 9));
      EXPECT_EQ(all.erase(particles.id % modulus == 0, where),
                std::erase_if(ids, [&](int id) { return id % modulus == 0; }));
    } else {
      ids.resize(std::max<index_t>(0, std::ssize(ids) + random.integer(-200, 200)));
      all.resize(ids.size());
    }
    ASSERT_EQ(all.samples(), ids.size());
    EXPECT_GE(particles.x.capacity(), capacity);
    particles.expectIds(ids);
  }
}

TEST(Zip, ReordersAndErasesInPlaceByItsOwnFields) {
  Particles particles({2, 0, 3, 1});
  particles.all().reserve(50);
  const double* const memory = particles.x.deviceView(aether::read).data();
  particles.all().reorder(particles.id);
  particles.expectIds({3, 2, 1, 0});
  particles.all().append(particles.all());
  particles.expectIds({3, 2, 1, 0, 3, 2, 1, 0});
  EXPECT_EQ(particles.all().erase(aether::component<0>(particles.x) > 0.9), 4U);
  particles.expectIds({1, 0, 1, 0});
  EXPECT_EQ(particles.all().erase(eval(particles.id == 0)), 2U);
  particles.expectIds({1, 1});
  EXPECT_EQ(particles.x.deviceView(aether::read).data(), memory);
  EXPECT_EQ(particles.tags.capacity(), 50U);
}

TEST(Zip, ReordersRowsThatOutgrowTheScratchByAnOrderThatIsAField) {
  // The scratch takes two of the three components.
  constexpr index_t count = 800'003;
  Array<index_t> order(count);
  Array<double, 3> x(count);
  const auto chosen = order.hostView(aether::write);
  const auto values = x.hostView(aether::write);
  const auto from = [](index_t k) { return (7 * k + 1) % count; };
  for (index_t k = 0; k < count; ++k) {
    chosen(k) = from(k);
    for (index_t c = 0; c < 3; ++c) values(c, k) = static_cast<double>(3 * k + c);
  }
  aether::zip(order, x).reorder(order);
  test::expect_elements(order, [&](index_t k) { return from(from(k)); }, 0);
  test::expect_elements(x, [&](index_t c, index_t k) { return 3 * from(k) + c; }, 0);
  // The two that are equal fall to different threads.
  const auto again = order.hostView(aether::read_write);
  again(0) = again(count - 1);
  EXPECT_REFUSED(aether::zip(x).reorder(order), "appears twice");
}

TEST(Zip, AppendsToItselfAcrossAReallocationAndConverts) {
  Array<int> a = array_of({1, 2});
  Array<double> b = array_of<double>({3, 4});
  const Array<int> more = array_of({5});
  const Array<int> others = array_of({6});
  aether::zip(a, b).append(aether::zip(a, b));
  aether::zip(a, b).append(aether::zip(more, others));
  EXPECT_THAT(values_of(a), ElementsAre(1, 2, 1, 2, 5));
  EXPECT_THAT(values_of(b), ElementsAre(3, 4, 3, 4, 6));
}

struct OwnsAStream {
  aether::Stream stream;
  operator const aether::Stream&() const { return stream; }
};

TEST(Zip, AndOtherCallsTakeWhatConvertsToAStream) {
  const OwnsAStream owner;
  Array<int> x = array_of({4, 5, 6});
  aether::zip(x).reorder(array_of({2, 0, 1}), owner);
  EXPECT_TRUE(aether::StreamRef(owner).deferred());
  EXPECT_EQ(aether::sums(x, 2 * x, owner), std::tuple(15, 30));
  EXPECT_THAT(values_of(aether::eval(x + 1, owner)), ElementsAre(7, 5, 6));
}

TEST(Zip, RefusesBadArgumentsAndChangesNothing) {
  Particles particles({5, 6, 7});
  const auto all = particles.all();
  Array<int> shorter("shorter", 2);
  EXPECT_REFUSED(aether::zip(particles.x, shorter), "has 3, and field 1, \"shorter\", has 2");
  EXPECT_REFUSED(aether::zip(shorter, shorter), "one Array given twice");
  auto alias = Array<int>::adopt(shorter.kokkosView());
  EXPECT_REFUSED(aether::zip(shorter, alias), "share memory");
  EXPECT_REFUSED(all.reorder(array_of({0, 1, 1})), "zip::reorder: the index 1 appears twice");
  EXPECT_REFUSED(all.reorder(array_of({0, 1, 3}), aether::Stream()), "the index 3 at position 2");
  EXPECT_REFUSED(all.reorder(shorter), "the order has 2 entries for 3 samples");
  EXPECT_REFUSED(all.erase(shorter == 0), "the mask has 2 entries for 3 samples");
  EXPECT_REFUSED(all.resize(-1), "is negative");
  Particles other({1});
  other.tags = decltype(other.tags)(4, 1);
  EXPECT_REFUSED(all.append(other.all()), "is (4, 1)");
  particles.expectIds({5, 6, 7});

  particles.id.resize(2);
  EXPECT_REFUSED(all.resize(4), "zip::resize: the numbers of samples differ");
}

TEST(Zip, AFieldThatCannotGrowLeavesTheOthersAsTheyWere) {
  Array<int> id;
  // Sixteen of its samples have more bytes than an index_t can count.
  Array<double, dyn> vast(index_t{1} << 57, 0);
  EXPECT_THROW(aether::zip(id, vast).resize(16), std::length_error);
  EXPECT_EQ(id.samples(), 0U);
  EXPECT_EQ(id.capacity(), 0U);
}

}  // namespace zip_tests
