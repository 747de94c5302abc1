#include "transports/server/adapter.hpp"

#include <caf/actor_system.hpp>
#include <caf/send.hpp>

#include "actors/core/strict_actor.hpp"
#include "messages/json.hpp"
#include "transports/server/subscribers.hpp"

namespace dibs::server {
namespace {

/// The responses to one payload, as they come in.
struct Exchange {
  std::shared_ptr<Peer> peer;
  std::uint16_t slot = 0;
  bool is_batch = false;
  std::vector<mcp::Response> responses;
  std::size_t missing = 0;
  bool is_plain = false;
};

struct Call {
  std::shared_ptr<Exchange> exchange;
  std::size_t index = 0;
  mcp::Addressee addressee;
  std::vector<std::string> warnings;
  std::optional<decltype(Peer::waits)::iterator> wait;
  Outcome outcome;
  const tools::Tool* tool = nullptr;
  std::chrono::steady_clock::time_point arrived_at = std::chrono::steady_clock::now();
  /// Filled in on the engine's thread, which for a large view is a worker.
  std::string plain_reply;
};

/// From the engine, once `outcome` is filled in.
using Answered = std::shared_ptr<Call>;

struct Attachment {
  Attachment(actors::Loop& loop, Engine& engine) : loop(loop), engine(&engine) {}

  actors::Loop& loop;
  /// Null once the server is stopping.
  Engine* engine;
  bool passes_waits_on = false;
  Metrics metrics;
  Subscribers subscribers{loop, engine};
};

struct Progressed {
  std::shared_ptr<Exchange> exchange;
  std::string notification;
};

/// Lets a report through a few times a second, and only once the work has proved slow.
class ProgressPace {
 public:
  bool is_due(std::size_t done) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_ || done <= reported_) return false;
    next_ = now + interval;
    reported_ = done;
    return true;
  }

  std::mutex mutex;

 private:
  static constexpr std::chrono::milliseconds interval{200};
  std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + interval;
  std::size_t reported_ = 0;
};

struct SessionOpened {
  SessionId session;
};

struct HungUp {
  std::shared_ptr<Peer> peer;
  std::optional<SessionId> session;
};

using Flushed = std::shared_ptr<std::promise<void>>;

}  // namespace
}  // namespace dibs::server

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(dibs::server::Delivery)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(dibs::server::Answered)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(dibs::server::SessionOpened)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(dibs::server::Progressed)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(dibs::server::HungUp)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(dibs::server::Flushed)

namespace dibs::server {
namespace {

class AdapterActor final : public actors::StrictActor {
 public:
  AdapterActor(caf::actor_config& config, std::shared_ptr<Attachment> attachment)
      : StrictActor(config), attachment_(std::move(attachment)) {}

  caf::behavior make_behavior() override {
    return {
        [this](const Delivery& delivery) {
          if (engine() != nullptr) delivery.tool == nullptr ? read(delivery) : read_plain(delivery);
        },
        [this](const Answered& call) {
          if (!call->wait || !attachment_->passes_waits_on) answer(*call);
        },
        [](const Progressed& progress) { progress.exchange->peer->notify(progress.notification); },
        [this](const SessionOpened& opened) {
          if (engine() != nullptr) engine()->open_session(opened.session);
        },
        [this](const HungUp& hung_up) {
          for (auto& [id, wait] : hung_up.peer->waits) wait.request_stop();
          attachment_->subscribers.drop(*hung_up.peer);
          if (engine() != nullptr && (hung_up.session || !hung_up.peer->waits.empty()))
            engine()->close_session(hung_up.session.value_or(SessionId{}));
        },
        [](const Flushed& flushed) { flushed->set_value(); },
    };
  }

 private:
  void read(const Delivery& delivery) {
    JsonArena arena;
    mcp::Payload payload{json::value(arena.storage())};
    mcp::Context context{delivery.headers ? &*delivery.headers : nullptr};
    mcp::read_payload(delivery.payload, context, payload);

    const std::size_t count = payload.messages.size();
    const auto exchange = std::make_shared<Exchange>(Exchange{
        delivery.peer, delivery.slot, payload.is_batch, std::vector<mcp::Response>(count), count});
    for (std::size_t i = 0; i < count; ++i) {
      std::visit(
          Overloaded{[&](mcp::Response& ready) { fill(*exchange, i, std::move(ready)); },
                     [&](mcp::ToolCall& call) { submit(call, delivery.caller, exchange, i); },
                     [&](mcp::Subscription& subscription) {
                       attachment_->subscribers.take(delivery.peer, delivery.slot,
                                                     std::move(subscription));
                     },
                     [&](const mcp::Cancellation& cancellation) {
                       attachment_->subscribers.cancel(*delivery.peer, cancellation.id);
                       auto [wait, end] = delivery.peer->waits.equal_range(cancellation.id);
                       for (; wait != end; ++wait) wait->second.request_stop();
                       fill(*exchange, i, {});
                     }},
          payload.messages[i]);
    }
  }

  void read_plain(const Delivery& delivery) {
    json::error_code malformed;
    const json::value parsed = parse_json(delivery.payload, malformed, {});
    const json::value arguments = malformed ? json::value(false) : parsed;
    mcp::ToolCall call{{}, delivery.tool, &arguments};
    submit(call, delivery.caller,
           std::make_shared<Exchange>(
               Exchange{delivery.peer, 0, false, std::vector<mcp::Response>(1), 1, true}),
           0);
  }

  void submit(mcp::ToolCall& request, Caller caller, std::shared_ptr<Exchange> exchange,
              std::size_t index) {
    tools::DecodedCall decoded = tools::decode_call(*request.tool, *request.arguments);
    auto call = std::make_shared<Call>(Call{
        std::move(exchange), index, std::move(request.addressee), std::move(decoded.warnings)});
    call->tool = request.tool;
    if (!decoded.command) {
      call->outcome.reply = decoded.command.refusal();
      return answer(*call);
    }
    if (request.tool->may_wait && waits_ >= most_waits) {
      call->outcome.reply = Refusal{
          Code::busy, "12,000 calls are waiting, which is the limit. Try again in a moment."};
      return answer(*call);
    }
    if (request.tool->may_wait) {
      ++waits_;
      Peer& peer = *call->exchange->peer;
      const auto wait = peer.waits.emplace(call->addressee.id, std::stop_source{});
      call->wait = wait;
      caller.listening = wait->second.get_token();
      peer.watch_for_hang_up();
    }
    if (!request.progress_token.empty())
      caller.progress = reporter(call->exchange, request.progress_token);
    // Each call of a batch is remembered by itself.
    if (caller.retry) caller.retry->slot += index << 16;
    engine()->submit(std::move(*decoded.command), std::move(caller),
                     [self = caf::actor_cast<caf::actor>(this),
                      call = std::move(call)](Outcome&& outcome) mutable {
                       call->outcome = std::move(outcome);
                       if (call->exchange->is_plain) call->plain_reply = plain_reply_to(*call);
                       // Moved, so that the peer is never destroyed on the engine's thread.
                       caf::anon_send(self, std::move(call));
                     });
  }

  decltype(Caller::progress) reporter(const std::shared_ptr<Exchange>& exchange,
                                      const std::string& token) {
    return [self = caf::actor_cast<caf::actor>(this), exchange = std::weak_ptr{exchange}, token,
            pace = std::make_shared<ProgressPace>()](std::size_t done, std::size_t all) {
      const std::lock_guard lock{pace->mutex};
      if (pace->is_due(done))
        caf::anon_send(self,
                       Progressed{exchange.lock(), mcp::progress_notification(token, done, all)});
    };
  }

  static std::string plain_reply_to(const Call& call) {
    return tools::reply_json(call.outcome, call.warnings, false);
  }

  static mcp::Response response_to(Call& call) {
    if (!call.exchange->is_plain)
      return mcp::tool_response(call.addressee, call.outcome, call.warnings);
    return {call.plain_reply.empty() ? plain_reply_to(call) : std::move(call.plain_reply)};
  }

  void answer(Call& call) {
    attachment_->metrics.count_call(*call.tool, call.outcome,
                                    std::chrono::steady_clock::now() - call.arrived_at);
    if (call.wait) --waits_;
    const bool is_cancelled =
        call.wait && call.exchange->peer->waits.extract(*call.wait).mapped().stop_requested();
    fill(*call.exchange, call.index, is_cancelled ? mcp::Response{} : response_to(call));
  }

  static void fill(Exchange& exchange, std::size_t index, mcp::Response response) {
    exchange.responses[index] = std::move(response);
    if (--exchange.missing > 0) return;
    exchange.peer->respond(exchange.slot,
                           mcp::join_responses(exchange.responses, exchange.is_batch));
  }

  [[nodiscard]] Engine* engine() const { return attachment_->engine; }

  /// Fewer than the engine takes, so that the releases which they wait for still get in.
  static constexpr std::size_t most_waits = 12'000;

  std::shared_ptr<Attachment> attachment_;
  std::size_t waits_ = 0;
};

}  // namespace

struct Adapter::Handle {
  std::shared_ptr<Attachment> attachment;
  caf::actor actor;
};

Adapter::Adapter(actors::Loop& loop, Engine& engine) : handle_(std::make_unique<Handle>()) {
  handle_->attachment = std::make_shared<Attachment>(loop, engine);
  handle_->actor = loop.actors().spawn<AdapterActor>(handle_->attachment);
}

Adapter::~Adapter() = default;

void Adapter::deliver(Delivery delivery) {
  caf::anon_send(handle_->actor, std::move(delivery));
}

Metrics& Adapter::metrics() {
  return handle_->attachment->metrics;
}

void Adapter::report_metrics(std::shared_ptr<Peer> peer) {
  Attachment& attachment = *handle_->attachment;
  if (attachment.engine == nullptr) return;
  attachment.engine->submit(
      GetStatus{}, {}, [&attachment, peer = std::move(peer)](Outcome outcome) mutable {
        attachment.loop.post(
            [&attachment, peer = std::move(peer), reply = std::move(outcome.reply)] {
              peer->respond(0, {attachment.metrics.exposition(std::get_if<Status>(&reply))});
            });
      });
}

void Adapter::open_session(SessionId session) {
  caf::anon_send(handle_->actor, SessionOpened{session});
}

void Adapter::hang_up(std::shared_ptr<Peer> peer, std::optional<SessionId> session) {
  caf::anon_send(handle_->actor, HungUp{std::move(peer), session});
}

void Adapter::detach(bool is_coming) {
  handle_->attachment->engine = nullptr;
  handle_->attachment->passes_waits_on = is_coming;
}

void Adapter::flush() {
  const auto flushed = std::make_shared<std::promise<void>>();
  std::future<void> done = flushed->get_future();
  caf::anon_send(handle_->actor, flushed);
  done.wait();
}

}  // namespace dibs::server
