#pragma once

#include "edit.h"

namespace aether::hdf5::detail {

/// A new file until it takes its name. Every call is collective.
class Writer {
 public:
  Writer(const std::filesystem::path& path, Ranks ranks);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  void save(const std::string& name, const std::function<Saved()>& describe, NpyOptions options,
            const StreamRef& stream);
  void setNumbers(const std::string& object, const std::string& name, const Saved& value);
  void setText(const std::string& object, const std::string& name, const std::string& value);
  void close();

 private:
  /// `shown` is what the ranks compare, and `bytes` what the value takes.
  void setAttribute(const std::string& object, const std::string& name, const std::string& shown,
                    index_t bytes, FunctionRef<const Edit&> write);
  void compress(const Subject& hdf5, const std::string& name, const NpyHeader& header,
                const Bytes& plain) const;

  std::filesystem::path path_;
  Ranks ranks_;
  /// On the first rank.
  std::optional<Replacement> file_;
  std::filesystem::path location_;
  bool replaces_ = false;
  bool durable_ = false;
  /// Set while a change is under way, so that one which throws leaves it set.
  bool spoilt_ = false;
  bool closed_ = false;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace aether::hdf5::detail
