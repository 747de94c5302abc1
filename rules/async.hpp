#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace dibs::rules {

namespace detail {

template <class T>
struct Returned {
  std::optional<T> value;
  void return_value(T result) { value.emplace(std::move(result)); }
  T take() { return std::move(*value); }
};

template <>
struct Returned<void> {
  void return_void() {}
  void take() {}
};

}  // namespace detail

/// A rule that may pause for answers from state that another actor owns. It starts at once and
/// runs until it has to wait, so one that asks nothing is an ordinary call. Whoever collects the
/// answers resumes it; it never runs on two threads at once.
template <class T = void>
class [[nodiscard]] Async {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct ResumeCaller : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle done) noexcept { return done.promise().caller; }
  };

  struct promise_type : detail::Returned<T> {
    std::coroutine_handle<> caller = std::noop_coroutine();

    Async get_return_object() { return Async{Handle::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    // Half a decision must never be committed. A restart replays the journal.
    void unhandled_exception() { std::terminate(); }
  };

  Async(Async&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Async& operator=(Async&&) = delete;
  ~Async() {
    if (handle_) handle_.destroy();
  }

  [[nodiscard]] bool is_done() const { return handle_.done(); }
  T take() { return handle_.promise().take(); }

  [[nodiscard]] bool await_ready() const { return is_done(); }
  void await_suspend(std::coroutine_handle<> caller) { handle_.promise().caller = caller; }
  T await_resume() { return take(); }

 private:
  explicit Async(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace dibs::rules
