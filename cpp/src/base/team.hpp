// The threads of one call: OpenMP's if the build has it, or else std::thread.
#pragma once

#include <botrys/context.hpp>
#include <memory>
#include <string_view>

#include "base/common.hpp"

namespace botrys {

/// A borrowed callable.
template <class... Arguments>
class Callback {
 public:
  template <class Function>
  explicit Callback(const Function& function)
      : function_(&function), call_([](const void* target, Arguments... arguments) {
          (*static_cast<const Function*>(target))(arguments...);
        }) {}

  void operator()(Arguments... arguments) const { call_(function_, arguments...); }

 private:
  const void* function_;
  void (*call_)(const void*, Arguments...);
};

class Team {
 public:
  static std::string_view backend();

  explicit Team(size_t size);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  [[nodiscard]] size_t size() const { return size_; }

  /// Calls work(worker), which must not throw, on up to size() threads. Worker 0 is the caller.
  void run(Callback<size_t> work);

 private:
  struct Pool;
  size_t size_;
  std::unique_ptr<Pool> pool_;
};

}  // namespace botrys
