#pragma once

// A folder of .npy files that always holds one whole state of a run. docs/reference/formats.md has
// the format.

#include "ranks.h"

namespace examples {

enum class Program { lennard_jones = 1, euler3d = 2, cavity = 3 };

/// The fields lie in one of two subfolders. A small file names that one, and is replaced only once
/// the other is whole. Every member is collective.
class Checkpoint {
 public:
  using Path = std::filesystem::path;

  Checkpoint(Path folder, Program program, Communicator communicator)
      : folder_(std::move(folder)), program_(program), communicator_(communicator) {}

  struct Stored {
    std::vector<double> numbers;
    /// The folder of the fields.
    Path fields;
  };

  /// Throws unless the folder holds a checkpoint of this program, with `count` numbers.
  Stored read(std::size_t count) const {
    Stored stored;
    mpi::collectively(
        [&] {
          const std::vector<double> all = readIndex();
          if (all.size() != preamble + count) refuse("it has the wrong number of entries");
          stored = {{all.begin() + preamble, all.end()}, slot(all[2] != 0)};
        },
        communicator_);
    return stored;
  }

  /// Throws now for a folder that `write` could not use, and changes no checkpoint.
  void prepare() const {
    onFirstRank([&] {
      const Path spare = slot(spareSlot());
      remove_all(spare);
      create_directories(spare);
      remove(spare);
    });
  }

  /// `write_fields(folder)` saves the fields there, with `aether::durable`.
  void write(const std::vector<double>& numbers,
             const std::function<void(const Path&)>& write_fields) const {
    bool second = false;
    onFirstRank([&] {
      second = spareSlot();
      remove_all(slot(second));
      create_directories(slot(second));
    });
    second = mpi::allreduce(second, mpi::Reduction::max, communicator_);
    write_fields(slot(second));
    onFirstRank([&] {
      std::vector<double> all{version, static_cast<double>(program_), second ? 1.0 : 0.0};
      all.insert(all.end(), numbers.begin(), numbers.end());
      aether::save_npy(index(), aether::make_view<double, aether::dyn>(all.data(), all.size()),
                       aether::durable);
      remove_all(slot(!second));
    });
  }

 private:
  static constexpr double version = 1;
  /// The version, the program and the subfolder come before the program's numbers.
  static constexpr std::size_t preamble = 3;

  Path index() const { return folder_ / "checkpoint.npy"; }
  Path slot(bool second) const { return folder_ / (second ? "checkpoint-1" : "checkpoint-0"); }
  bool spareSlot() const { return exists(index()) && readIndex()[2] == 0; }

  void onFirstRank(const std::function<void()>& work) const {
    const bool first = mpi::Partition(0, communicator_).rank() == 0;
    mpi::collectively(
        [&] {
          if (first) work();
        },
        communicator_);
  }

  std::vector<double> readIndex() const {
    aether::Array<double> file;
    aether::load_npy(index(), file);
    const double* const first = file.hostView(aether::read).data();
    std::vector<double> all(first, first + file.samples());
    if (all.size() < preamble || all[0] != version) refuse("its format version is not 1");
    if (all[1] != static_cast<double>(program_)) refuse("another program wrote it");
    return all;
  }

  [[noreturn]] void refuse(const std::string& reason) const {
    throw std::invalid_argument("cannot use the checkpoint " + index().string() + ": " + reason);
  }

  Path folder_;
  Program program_;
  Communicator communicator_;
};

}  // namespace examples
