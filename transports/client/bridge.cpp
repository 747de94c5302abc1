#include "transports/client/bridge.hpp"

#include <poll.h>

#include <algorithm>

#include "messages/json.hpp"
#include "transports/client/link.hpp"
#include "transports/mcp/protocol.hpp"

namespace dibs::client {
namespace {

/// How often to look for a new server after losing one. Agents count as gone after a minute.
constexpr int rejoin_milliseconds = 250;
/// Once the input has ended, every call is still answered, but for waits that go on this long.
constexpr int parting_milliseconds = 1000;

class Bridge {
 public:
  explicit Bridge(const analysis::Location& location)
      : output_(checked(::dup(STDOUT_FILENO), "cannot use standard output")),
        link_(
            location, Link::Lifetime::lasting,
            [this](std::string_view response) { emit(response); },
            [this](std::string_view payload, std::string_view cause) { fail(payload, cause); }) {
    // Whatever else prints can then never reach the client.
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
  }

  void run() {
    while (is_heard_ && (has_input_ || !link_.is_idle())) {
      std::array<pollfd, 2> watched{{{has_input_ && !link_.is_full() ? STDIN_FILENO : -1, POLLIN},
                                     {link_.descriptor(), POLLIN}}};
      const int patience = link_.has_lost_server() ? rejoin_milliseconds : -1;
      const int ready =
          ::poll(watched.data(), watched.size(), has_input_ ? patience : parting_milliseconds);
      if (ready == 0 && !has_input_ && link_.has_only_waits()) return;
      if (watched[1].revents != 0) link_.receive();
      if (link_.has_lost_server() && watched[1].revents == 0) link_.rejoin();
      if (watched[0].revents != 0) read_input();
      handle_lines();
    }
  }

 private:
  void read_input() {
    has_input_ = read_some(STDIN_FILENO, input_);
    if (!has_input_) input_ += '\n';
  }

  void handle_lines() {
    std::size_t start = 0;
    for (std::size_t end = 0; !link_.is_full(); start = searched_ = end + 1) {
      end = input_.find('\n', searched_);
      if (end == std::string::npos) {
        searched_ = input_.size();
        break;
      }
      if (!std::exchange(is_skipping_, false))
        handle(std::string_view{input_}.substr(start, end - start));
    }
    if (searched_ - start > limits::request_bytes + 1 || (is_skipping_ && searched_ > start)) {
      // The rest of an overlong line is dropped as it comes, so that memory stays bounded.
      if (!std::exchange(is_skipping_, true)) emit(mcp::too_large().body);
      start = searched_;
    }
    input_.erase(0, start);
    searched_ -= start;
  }

  void handle(std::string_view line) {
    line = trim(line);
    if (line.size() > limits::request_bytes) return emit(mcp::too_large().body);
    if (line.empty()) return;
    JsonArena arena;
    mcp::Payload payload{json::value(arena.storage())};
    mcp::read_payload(line, context_, payload);
    if (const auto* subscription = std::get_if<mcp::Subscription>(&payload.messages.front())) {
      link_.send(line, Link::Pace::standing);
      if (!subscription->addressee.is_stateless) emit(mcp::acknowledgement(*subscription));
      return;
    }
    const bool needs_server =
        std::ranges::any_of(payload.messages, [&](const mcp::Message& message) {
          return std::holds_alternative<mcp::ToolCall>(message) ||
                 (std::holds_alternative<mcp::Cancellation>(message) && !link_.is_idle());
        });
    const auto* call = std::get_if<mcp::ToolCall>(&payload.messages.front());
    needs_server ? link_.send(line, call != nullptr && call->tool->may_wait ? Link::Pace::may_wait
                                                                            : Link::Pace::prompt)
                 : answer(payload, {});
  }

  void fail(std::string_view line, std::string_view cause) {
    mcp::Payload payload;
    mcp::read_payload(line, context_, payload);
    const std::string message = "dibs cannot run: " + printable(cause);
    answer(payload, {Refusal{Code::unavailable, message}});
  }

  /// Answers without a server. Any tool call gets `outcome`.
  void answer(mcp::Payload& payload, const Outcome& outcome) {
    std::vector<mcp::Response> responses;
    for (mcp::Message& message : payload.messages) {
      responses.push_back(std::visit(
          Overloaded{
              [](mcp::Response& response) { return std::move(response); },
              [&](mcp::ToolCall& call) { return mcp::tool_response(call.addressee, outcome, {}); },
              [&](mcp::Subscription& subscription) {
                return subscription.addressee.is_stateless
                           ? mcp::failure(subscription.addressee, std::get<Refusal>(outcome.reply))
                           : mcp::Response{};
              },
              [](mcp::Cancellation& /*nothing_to_stop*/) { return mcp::Response{}; }},
          message));
    }
    emit(mcp::join_responses(responses, payload.is_batch).body);
  }

  void emit(std::string_view message) {
    if (!message.empty() && !write_all(output_.get(), std::string{message} + '\n'))
      is_heard_ = false;
  }

  Descriptor output_;
  Link link_;
  mcp::Context context_;
  std::string input_;
  /// How much of the input is known to hold no line end.
  std::size_t searched_ = 0;
  bool is_skipping_ = false;
  bool has_input_ = true;
  bool is_heard_ = true;
};

}  // namespace

void run_bridge(const analysis::Location& location) {
  Bridge{location}.run();
}

}  // namespace dibs::client
