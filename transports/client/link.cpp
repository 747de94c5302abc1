#include "transports/client/link.hpp"

#include <boost/json.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <climits>
#include "messages/limits.hpp"
#include "transports/client/launch.hpp"
#include "transports/client/remote_settings.hpp"
#include "transports/token.hpp"

namespace dibs::client {
namespace {

namespace json = boost::json;

/// A call that has outlived this many servers may be what ends them.
constexpr int most_sends = 5;

/// Draws progress notifications on standard error, and wipes them when anything else comes.
class ProgressBar {
 public:
  void show(const json::value& message) {
    const json::value* progress = message.as_object().if_contains("params");
    if (std::exchange(is_drawn_, progress != nullptr)) fmt::print(stderr, "\r\x1b[K");
    if (progress == nullptr) return;
    constexpr std::size_t width = 30;
    const auto done = progress->at("progress").to_number<std::size_t>();
    const auto all = progress->at("total").to_number<std::size_t>();
    fmt::print(stderr, "[{:<{}}] {}/{}", std::string(done * width / all, '#'), width, done, all);
  }

 private:
  bool is_drawn_ = false;
};

std::string machine_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

frames::Frame frame_in(std::string_view bytes) {
  return frames::take(bytes).value_or(frames::Frame{});
}

}  // namespace

Link::Link(analysis::Location location, Lifetime lifetime,
           std::function<void(std::string_view)> on_response,
           std::function<void(std::string_view, std::string_view)> on_failure)
    : location_(std::move(location)),
      lifetime_(lifetime),
      on_response_(std::move(on_response)),
      on_failure_(std::move(on_failure)),
      id_(random_number() | 1) {}

bool Link::has_only_waits() const {
  return std::ranges::all_of(
      slots_, [](const Slot& slot) { return slot.frame.empty() || slot.pace != Pace::prompt; });
}

void Link::send(std::string_view payload, Pace pace) {
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<std::uint16_t>(slots_.size()));
    slots_.emplace_back();
  }
  const std::uint16_t index = free_slots_.back();
  free_slots_.pop_back();
  Slot& slot = slots_[index];
  slot.pace = pace;
  frames::append(slot.frame, {.kind = frames::Kind::payload, .slot = index, .serial = ++serial_},
                 payload);
  if (!socket_) return reconnect();
  // If the server has gone, the next `receive` finds out.
  ++slot.sends;
  write_all(socket_.get(), slot.frame);
}

void Link::receive() {
  if (!read_some(socket_.get(), unread_)) {
    socket_ = Descriptor{};
    unread_.clear();
    if (!is_idle()) reconnect();
    return;
  }
  std::string_view rest = unread_;
  while (const auto frame = frames::take(rest)) {
    if (frame->header.kind == frames::Kind::payload) release(frame->header.slot);
    if (frame->header.kind == frames::Kind::notification) {
      for (Slot& slot : slots_) slot.sends = slot.pace == Pace::standing ? 1 : slot.sends;
    }
    if (!frame->body.empty()) on_response_(frame->body);
  }
  unread_.erase(0, unread_.size() - rest.size());
}

void Link::rejoin() {
  // A remote server is looked for at the next call, as looking can take seconds.
  if (!remote_server(location_.store) && (socket_ = frames::connect(location_.store))) greet();
}

void Link::greet() {
  std::string hello;
  const bool is_lasting = lifetime_ == Lifetime::lasting;
  frames::append(hello, {.kind = frames::Kind::hello, .slot = is_lasting, .serial = id_},
                 remote_server(location_.store) ? machine_name() + ':' + location_.worktree.native()
                                                : location_.worktree.native());
  write_all(socket_.get(), hello);
}

void Link::reconnect() {
  std::vector<std::uint16_t> unanswered;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const auto index = static_cast<std::uint16_t>(i);
    if (slots_[i].sends == most_sends)
      fail(index, "its server keeps ending; see server.log in the store");
    if (!slots_[i].frame.empty()) unanswered.push_back(index);
  }
  if (unanswered.empty()) return;
  std::ranges::sort(unanswered, {},
                    [&](auto index) { return frame_in(slots_[index].frame).header.serial; });

  try {
    socket_ = connect_or_launch(location_, lifetime_ == Lifetime::lasting);
  } catch (const std::exception& error) {
    for (const std::uint16_t index : unanswered) fail(index, error.what());
    return;
  }
  greet();
  for (const std::uint16_t index : unanswered) {
    ++slots_[index].sends;
    write_all(socket_.get(), slots_[index].frame);
  }
}

void Link::fail(std::uint16_t slot, std::string_view cause) {
  const std::string payload{frame_in(slots_[slot].frame).body};
  release(slot);
  on_failure_(payload, cause);
}

void Link::release(std::uint16_t slot) {
  slots_.at(slot) = {};
  free_slots_.push_back(slot);
}

ToolReply call_tool(const analysis::Location& location, std::string_view tool,
                    json::value arguments) {
  json::object params{{"name", tool}, {"arguments", std::move(arguments)}};
  if (::isatty(STDERR_FILENO) == 1) params["_meta"].emplace_object()["progressToken"] = 1;
  const std::string request = json::serialize(
      json::object{{"jsonrpc", "2.0"}, {"id", 1}, {"method", "tools/call"}, {"params", params}});
  if (request.size() > limits::request_bytes) {
    throw std::runtime_error("the call is past the limit of 8 MiB");
  }

  json::value response;
  ProgressBar bar;
  Link link{location, Link::Lifetime::brief,
            [&](std::string_view text) { bar.show(response = json::parse(text)); },
            [](std::string_view /*payload*/, std::string_view cause) {
              throw std::runtime_error(std::string{cause});
            }};
  link.send(request);
  while (!link.is_idle()) link.receive();

  if (const auto* fault = response.as_object().if_contains("error")) {
    throw std::runtime_error(json::value_to<std::string>(fault->at("message")));
  }
  json::object& result = response.at("result").as_object();
  return {std::move(result.at("structuredContent")),
          json::value_to<std::string>(result.at("content").at(0).at("text")),
          result.contains("isError")};
}

Refused::Refused(const json::value& reply)
    : std::runtime_error(json::value_to<std::string>(reply.at_pointer("/error/message"))),
      code(reply.at_pointer("/error/code").as_string()) {}

json::value ask(const analysis::Location& location, std::string_view tool, json::value arguments) {
  ToolReply reply = call_tool(location, tool, std::move(arguments));
  if (reply.is_refusal) throw Refused{reply.json};
  return std::move(reply.json);
}

}  // namespace dibs::client
