#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include <functional>
#include <memory>

namespace dibs::server {

/// Naming the executor spares every operation the cost of Asio's type-erased one.
using Executor = boost::asio::io_context::executor_type;

/// Passes each new connection to `serve`, until the acceptor is closed.
template <class Acceptor, class Serve>
void accept_all(Acceptor& acceptor, Serve serve) {
  acceptor.async_accept([&acceptor, serve](boost::system::error_code error, auto socket) {
    if (!acceptor.is_open()) return;
    if (!error) {
      serve(std::move(socket));
      return accept_all(acceptor, serve);
    }
    // Out of descriptors, most likely: trying again at once would spin.
    auto pause = std::make_shared<boost::asio::steady_timer>(acceptor.get_executor(),
                                                             std::chrono::milliseconds{50});
    pause->async_wait([&acceptor, serve, pause](auto /*error*/) { accept_all(acceptor, serve); });
  });
}

}  // namespace dibs::server
