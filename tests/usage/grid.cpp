#include <aether/mpi/mpi.h>
#include <support/arrays.h>
#include <support/files.h>

namespace usage_of_grids {

TEST(UsageGrid, HasADomain) {
  // [Domain]
  const aether::Domain<2> box({4, 6}, aether::periodic(true, false));  // walls left and right
  const auto [ny, nx] = box.localExtents();                            // 4, 6
  const bool alone =
      box.extents() == box.localExtents() && box.split()[0] == 1 && box.origin()[0] == 0;
  // [Domain]
  // [Grid]
  aether::Grid<double, 2, 3> velocity("velocity", box);  // a 3-vector in each cell
  velocity.hostView()(0, 3, 5) = 1;                      // (component, y, x)
  const auto old = velocity.clone();
  auto next = old.similar();  // zeros
  const bool alike = next.domain() == box && next.ghosts() == 1 && next.label() == "velocity";
  const auto cells = next.deviceView(aether::write);  // of the shape (3, 4, 6)
  // [Grid]
  EXPECT_TRUE(alone && alike);
  EXPECT_EQ(cells.size(), 72);
  EXPECT_EQ(ny * nx, 24);
  EXPECT_EQ(sum(velocity), 1);
}

TEST(UsageGrid, IsSpreadOverRanks) {
  // [mpi::decompose]
  const aether::Domain<3> box =
      aether::mpi::decompose<3>({8, 8, 8}, aether::periodic(true, true, true), MPI_COMM_WORLD);
  aether::Grid<float, 3> u("u", box);  // this rank's cells, from box.origin() on
  u = 1;
  const float total = sum(u);  // 512 on every rank
  // [mpi::decompose]
  EXPECT_EQ(total, 512);
}

TEST(UsageGrid, Computes) {
  const aether::Domain<2> box({4, 6});
  // [Grid::expressions]
  aether::Grid<double, 2, 2> momentum("momentum", box);
  aether::Grid<double, 2> rho("rho", box);
  momentum = aether::Item<double, 2>{6, 8};
  aether::assign(rho, 2);
  const auto velocity = aether::eval(momentum / rho);
  const double top = max(norm(velocity));  // 5
  // [Grid::expressions]
  EXPECT_EQ(top, 5);
}

KERNEL_TEST(UsageGrid, Diffuses) {
  // [for_each_cell]
  aether::Grid<double, 2> u("u", aether::Domain<2>({2, 3}, aether::periodic(true, false)));
  aether::for_each_cell(
      "start", aether::cell_index, aether::writes(u),
      AETHER_LAMBDA(auto cell, auto value) { value = 10.0 * cell(1); });  // rows of 0, 10, 20
  // [for_each_cell]
  // [Grid::setWalls]
  u.setWalls(1, aether::fixed(4.0), aether::mirrored);  // 4 | 0, 10, 20 | 20
  // [Grid::setWalls]
  // [stencil]
  auto next = u.similar();  // the rows of u are 4 | 0, 10, 20 | 20
  aether::for_each_cell(
      "smooth", aether::stencil<1>(u), aether::writes(next), AETHER_LAMBDA(auto near, auto out) {
        out = (near.at(0, -1) + near.at(0, 1)) / 2;
      });  // 7, 10, 15
  // [stencil]
  EXPECT_EQ(sum(next), 64);
  // [Inside]
  u.setWalls(
      1, AETHER_LAMBDA(auto, auto inside) { return -inside.mirror(); });  // zero on the walls
  next.setWalls(
      1, AETHER_LAMBDA(auto cell, auto inside) {  // continues each row's slope
        const int inwards = cell(1) < 0 ? 1 : -1;
        return 2 * inside.at(0, inwards) - inside.at(0, 2 * inwards);
      });
  // [Inside]
  next.fillGhosts();
  EXPECT_EQ(next.hostView(aether::read, aether::with_ghosts)(1, 0), 4);
  u.fillGhosts();
  EXPECT_EQ(u.hostView(aether::read, aether::with_ghosts)(1, 4), -20);
}

KERNEL_TEST(UsageGrid, Streams) {
  // [stencil_offsets]
  aether::Grid<int, 1, 2> f("f", aether::Domain<1>({5}, aether::periodic(true)));
  auto next = f.similar();
  f.hostView()(0, 4) = 9;
  const aether::Item<int, 2, 1> from{{-1}, {1}};  // component 0 moves right, and 1 left
  aether::for_each_cell(
      "stream", aether::stencil<1>(f, from), aether::writes(next),
      AETHER_LAMBDA(auto pulled, auto out) { out = pulled; });  // the 9 is in cell 0
  // [stencil_offsets]
  EXPECT_EQ(next.hostView(aether::read)(0, 0), 9);
}

KERNEL_TEST(UsageGrid, ServesKokkos) {
  // [Grid::fillGhosts]
  aether::Grid<double, 1> u("u", aether::Domain<1>({5}), aether::ghosts(2));
  u.setWalls(0, aether::fixed(1.0));
  u.fillGhosts();
  const auto all = u.kokkosView(aether::read, aether::with_ghosts);  // 1, 1, 0, 0, 0, 0, 0, 1, 1
  double total = 0;
  Kokkos::parallel_reduce("total", 9, KOKKOS_LAMBDA(int x, double& s) { s += all(x); }, total);
  // [Grid::fillGhosts]
  EXPECT_EQ(total, 4);
}

TEST(UsageGrid, IsSaved) {
  const test::Folder scratch;
  const auto& folder = scratch.path;
  // [Grid::files]
  aether::Grid<double, 2, 3> u("u", aether::Domain<2>({4, 6}));
  aether::save_npy(folder / "u.npy", u + 1);  // of shape (3, 4, 6)
  aether::load_npy(folder / "u.npy", u);
  const aether::Tensor shared = aether::to_tensor(u);  // of the same shape
  // [Grid::files]
  EXPECT_EQ(shared.extent(2), 6);
  EXPECT_EQ(sum(u), 72);
}

}  // namespace usage_of_grids
