#include "transports/server/subscribers.hpp"

namespace dibs::server {
namespace {

constexpr std::chrono::milliseconds pause_between_updates{50};
constexpr std::size_t most_for_one_peer = 64;

}  // namespace

void Subscribers::take(const std::shared_ptr<Peer>& peer, std::uint16_t slot,
                       mcp::Subscription subscription) {
  const bool is_stateless = subscription.addressee.is_stateless;
  if (!is_stateless)
    end(*peer, [&](const mcp::Subscription& old) {
      return !old.addressee.is_stateless && old.uris == subscription.uris;
    });
  if (subscription.is_withdrawal) return peer->respond(slot, {});
  if (std::ranges::count(subscribers_, peer, &Subscriber::peer) == most_for_one_peer) {
    const Refusal too_many{Code::limit, "One connection may have 64 subscriptions."};
    return peer->respond(
        slot, is_stateless ? mcp::failure(subscription.addressee, too_many) : mcp::Response{});
  }
  if (is_stateless) peer->notify(mcp::acknowledgement(subscription));
  peer->watch_for_hang_up();
  // The first update stands for whatever happened while its bridge had no server.
  for (const std::string& uri : subscription.uris)
    peer->notify(mcp::update_notification(subscription, uri));
  subscribers_.push_back({peer, slot, std::move(subscription)});
  if (!std::exchange(is_watching_, true)) watch();
}

void Subscribers::cancel(const Peer& peer, const std::string& request_id) {
  end(peer, [&](const mcp::Subscription& old) {
    return old.addressee.is_stateless && old.addressee.id == request_id;
  });
}

void Subscribers::drop(const Peer& peer) {
  std::erase_if(subscribers_,
                [&](const Subscriber& subscriber) { return subscriber.peer.get() == &peer; });
}

void Subscribers::end(const Peer& peer,
                      const std::function<bool(const mcp::Subscription&)>& is_ended) {
  std::erase_if(subscribers_, [&](const Subscriber& subscriber) {
    const bool ends = subscriber.peer.get() == &peer && is_ended(subscriber.subscription);
    if (ends) subscriber.peer->respond(subscriber.slot, {});
    return ends;
  });
}

void Subscribers::tell() {
  for (Subscriber& subscriber : subscribers_) {
    if (!subscriber.is_owed || subscriber.peer->is_behind()) continue;
    subscriber.is_owed = false;
    for (const std::string& uri : subscriber.subscription.uris)
      subscriber.peer->notify(mcp::update_notification(subscriber.subscription, uri));
  }
}

void Subscribers::watch() {
  is_watching_ = engine_ != nullptr && !subscribers_.empty();
  if (!is_watching_) return;
  const bool owes_any = std::ranges::any_of(subscribers_, &Subscriber::is_owed);
  const ReadLog news{static_cast<double>(position_), {}, owes_any ? 0 : limits::wait_seconds, true};
  engine_->call(news, [this](const Response<LogPage>& page) {
    loop_.post([this, last = page ? std::optional{page->last} : std::nullopt] {
      const bool has_moved = last && std::exchange(position_, *last) != *last;
      for (Subscriber& subscriber : subscribers_)
        subscriber.is_owed = subscriber.is_owed || has_moved;
      tell();
      pause_.expires_after(pause_between_updates);
      pause_.async_wait([this](auto /*error*/) { watch(); });
    });
  });
}

}  // namespace dibs::server
