#pragma once

#include <boost/json/value.hpp>

#include <functional>
#include <vector>

#include "analysis/git/repository.hpp"
#include "transports/frames.hpp"

namespace dibs::client {

/// A connection to the store's server that outlasts the server. It starts one when needed, and
/// resends what is unanswered in such a way that nothing takes effect twice.
class Link {
 public:
  enum class Lifetime : std::uint8_t {
    /// One command of the command line.
    brief,
    /// An agent's session: the agent counts as present while it lasts.
    lasting,
  };

  enum class Pace : std::uint8_t {
    prompt,
    /// Its answer can take long on purpose.
    may_wait,
    /// A subscription, which outlasts any number of servers that work.
    standing,
  };

  /// `on_response` gets each response that is not empty, and each notification. `on_failure` gets
  /// each payload that no server could be found to answer.
  Link(analysis::Location location, Lifetime lifetime,
       std::function<void(std::string_view response)> on_response,
       std::function<void(std::string_view payload, std::string_view cause)> on_failure);

  /// Requires `!is_full()`.
  void send(std::string_view payload, Pace pace = Pace::prompt);

  /// Blocks for one read, and handles what it brings. Requires a connection.
  void receive();

  /// Connects if some other client has started a server, so that it knows this session is open.
  void rejoin();

  /// Negative while there is no connection.
  [[nodiscard]] int descriptor() const { return socket_.get(); }
  [[nodiscard]] bool has_lost_server() const { return serial_ > 0 && !socket_; }
  [[nodiscard]] bool is_idle() const { return free_slots_.size() == slots_.size(); }
  [[nodiscard]] bool has_only_waits() const;
  [[nodiscard]] bool is_full() const { return free_slots_.empty() && slots_.size() == UINT16_MAX; }

 private:
  struct Slot {
    /// Empty while the slot is free.
    std::string frame;
    int sends = 0;
    Pace pace = Pace::prompt;
  };

  void reconnect();
  void greet();
  void fail(std::uint16_t slot, std::string_view cause);
  void release(std::uint16_t slot);

  analysis::Location location_;
  Lifetime lifetime_;
  std::function<void(std::string_view)> on_response_;
  std::function<void(std::string_view, std::string_view)> on_failure_;
  std::uint64_t id_;
  std::uint64_t serial_ = 0;
  Descriptor socket_;
  std::string unread_;
  std::vector<Slot> slots_;
  std::vector<std::uint16_t> free_slots_;
};

struct ToolReply {
  boost::json::value json;
  /// The same, as the server wrote it.
  std::string text;
  bool is_refusal = false;
};

/// Makes one call. Throws if there is no such tool, or no server to be had.
ToolReply call_tool(const analysis::Location& location, std::string_view tool,
                    boost::json::value arguments);

struct Refused : std::runtime_error {
  explicit Refused(const boost::json::value& reply);
  std::string code;
};

/// The same, but it returns only a result, and throws `Refused`.
boost::json::value ask(const analysis::Location& location, std::string_view tool,
                       boost::json::value arguments);

}  // namespace dibs::client
