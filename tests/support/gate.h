#pragma once

#include <aether/exec/stream.h>

#include <future>

namespace test {

/// Holds back all later work on a stream until it is opened or destroyed.
class Gate {
 public:
  explicit Gate(const aether::Stream& stream) {
    stream.submitHost([opened = opened_.get_future().share()] { opened.wait(); });
  }
  void open() { opened_.set_value(); }

 private:
  std::promise<void> opened_;
};

}  // namespace test
