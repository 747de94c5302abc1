#include "actors/readers/feed.hpp"

#include "actors/readers/log_page.hpp"

namespace dibs::actors {

void Feed::submit(const rules::RequestRef& request) {
  request->waits_until =
      core_.clock().now() + from_seconds(std::get<ReadLog>(request->command).wait_seconds);
  read(request);
}

void Feed::read(const rules::RequestRef& request) {
  const auto query = [this, request](persistence::History& history) {
    auto& call = std::get<ReadLog>(request->command);
    LogPage page = page_of_log(history, call);
    const Instant until = request->waits_until.value_or(Instant{});
    const bool is_over =
        until <= core_.clock().now() || is_ending_ || request->caller.listening.stop_requested();
    const bool has_news = call.only_position ? static_cast<double>(page.last) != call.after
                                             : !page.events.empty() || page.after < page.last;
    if (!has_news && !is_over) {
      call.after = static_cast<double>(page.after);
      return park(request, page.last, until);
    }
    core_.clock().set_alarm(request.get(), never);
    core_.finish(*request, {std::move(page)});
  };
  core_.store().read(query, [this, request] {
    core_.clock().set_alarm(request.get(), never);
    core_.fail(*request);
  });
}

void Feed::park(const rules::RequestRef& request, std::uint64_t seen, Instant until) {
  {
    const std::lock_guard lock{mutex_};
    parked_.push_back(request);
    has_parked_ = true;
  }
  core_.clock().set_alarm(request.get(), until, [this] { wake(); });
  if (core_.store().readable() > seen || is_ending_) wake();
}

void Feed::wake() {
  if (!has_parked_) return;
  std::unique_lock lock{mutex_};
  has_parked_ = false;
  const std::vector<rules::RequestRef> woken = std::exchange(parked_, {});
  lock.unlock();
  for (const rules::RequestRef& request : woken) read(request);
}

void Feed::end_waits() {
  is_ending_ = true;
  wake();
}

}  // namespace dibs::actors
