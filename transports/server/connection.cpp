#include "transports/server/connection.hpp"

namespace dibs::server {
namespace {

/// Each connection may buffer this much whatever the others do.
constexpr std::size_t free_bytes = 64 * limits::kibibyte;
constexpr std::size_t shared_bytes = 16 * limits::request_bytes;

}  // namespace

Connection::Connection(Connections& all, Socket socket) : socket_(std::move(socket)), all_(all) {
  all_.list_.push_back(*this);
  ++all_.adapter.metrics().connections;
}

Connection::~Connection() {
  all_.charged_ -= charge_;
  all_.list_.erase(all_.list_.iterator_to(*this));
  --all_.adapter.metrics().connections;
}

void Connection::allow(std::chrono::seconds time) {
  last_second_ = time == no_deadline ? UINT64_MAX : all_.second_ + time.count();
  if (time != no_deadline && !std::exchange(all_.is_ticking_, true)) all_.tick();
}

bool Connection::buffers(std::size_t bytes) {
  const std::size_t charge = bytes > free_bytes ? bytes : 0;
  if (charge > charge_ && all_.charged_ - charge_ + charge > shared_bytes) return false;
  all_.charged_ = all_.charged_ - std::exchange(charge_, charge) + charge;
  return true;
}

void Connection::cut() {
  boost::system::error_code already_closed;
  socket_.close(already_closed);
}

void Connections::sweep() {
  for (Connection& connection : list_) {
    if (connection.last_second_ < second_ || connection.is_revoked()) connection.cut();
  }
}

void Connections::tick() {
  second_hand_.expires_after(std::chrono::seconds{1});
  second_hand_.async_wait([this](auto /*error*/) {
    ++second_;
    sweep();
    is_ticking_ = std::any_of(list_.begin(), list_.end(), [](const Connection& connection) {
      return connection.last_second_ != UINT64_MAX;
    });
    if (is_ticking_) tick();
  });
}

}  // namespace dibs::server
