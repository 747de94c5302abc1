#include "transports/server/adapter.hpp"

#include <caf/actor_system.hpp>
#include <caf/send.hpp>

#include "actors/strict_actor.hpp"
#include "messages/json.hpp"

namespace dibs::server {
namespace {

/// The responses to one payload, as they come in.
struct Exchange {
  std::shared_ptr<Peer> peer;
  std::uint16_t slot = 0;
  bool is_batch = false;
  std::vector<mcp::Response> responses;
  std::size_t missing = 0;
};

struct Call {
  std::shared_ptr<Exchange> exchange;
  std::size_t index = 0;
  mcp::Addressee addressee;
  std::vector<std::string> warnings;
  std::optional<decltype(Peer::waits)::iterator> wait;
  Outcome outcome;
};

/// From the engine, once `outcome` is filled in.
using Answered = std::shared_ptr<Call>;

struct Attachment {
  /// Null once the server is stopping.
  Engine* engine = nullptr;
  bool passes_waits_on = false;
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
          if (engine() != nullptr) read(delivery);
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
          if (engine() != nullptr && hung_up.session) engine()->close_session(*hung_up.session);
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
                     [&](const mcp::Cancellation& cancellation) {
                       auto [wait, end] = delivery.peer->waits.equal_range(cancellation.id);
                       for (; wait != end; ++wait) wait->second.request_stop();
                       fill(*exchange, i, {});
                     }},
          payload.messages[i]);
    }
  }

  void submit(mcp::ToolCall& request, Caller caller, std::shared_ptr<Exchange> exchange,
              std::size_t index) {
    tools::DecodedCall decoded = tools::decode_call(*request.tool, *request.arguments);
    auto call = std::make_shared<Call>(Call{
        std::move(exchange), index, std::move(request.addressee), std::move(decoded.warnings)});
    if (!decoded.command) {
      call->outcome.reply = decoded.command.refusal();
      return answer(*call);
    }
    if (request.tool->may_wait) {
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
                      call = std::move(call)](Outcome outcome) mutable {
                       call->outcome = std::move(outcome);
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

  static void answer(Call& call) {
    const bool is_cancelled =
        call.wait && call.exchange->peer->waits.extract(*call.wait).mapped().stop_requested();
    fill(*call.exchange, call.index,
         is_cancelled ? mcp::Response{}
                      : mcp::tool_response(call.addressee, call.outcome, call.warnings));
  }

  static void fill(Exchange& exchange, std::size_t index, mcp::Response response) {
    exchange.responses[index] = std::move(response);
    if (--exchange.missing > 0) return;
    exchange.peer->respond(exchange.slot,
                           mcp::join_responses(exchange.responses, exchange.is_batch));
  }

  [[nodiscard]] Engine* engine() const { return attachment_->engine; }

  std::shared_ptr<Attachment> attachment_;
};

}  // namespace

struct Adapter::Handle {
  std::shared_ptr<Attachment> attachment;
  caf::actor actor;
};

Adapter::Adapter(caf::actor_system& system, Engine& engine) : handle_(std::make_unique<Handle>()) {
  handle_->attachment = std::make_shared<Attachment>(Attachment{&engine});
  handle_->actor = system.spawn<AdapterActor>(handle_->attachment);
}

Adapter::~Adapter() = default;

void Adapter::deliver(Delivery delivery) {
  caf::anon_send(handle_->actor, std::move(delivery));
}

void Adapter::open_session(SessionId session) {
  caf::anon_send(handle_->actor, SessionOpened{session});
}

void Adapter::hang_up(std::shared_ptr<Peer> peer, std::optional<SessionId> session) {
  caf::anon_send(handle_->actor, HungUp{std::move(peer), session});
}

void Adapter::detach(bool is_coming) {
  *handle_->attachment = {nullptr, is_coming};
}

void Adapter::flush() {
  const auto flushed = std::make_shared<std::promise<void>>();
  std::future<void> done = flushed->get_future();
  caf::anon_send(handle_->actor, flushed);
  done.wait();
}

}  // namespace dibs::server
