// dibs-server: holds the engine. The `dibs` command starts it, as
//   dibs-server background|foreground WORKTREE STORE [HOST:PORT CERTIFICATES KEY ""|behind-proxy]
//   dibs-server prune WORKTREE STORE DATE

#include <poll.h>
#include <sys/signalfd.h>

#include <csignal>

#include "actors/core/loop.hpp"
#include "messages/text.hpp"
#include "persistence/prune.hpp"
#include "transports/frames.hpp"
#include "transports/process.hpp"
#include "transports/server/board_door.hpp"
#include "transports/server/http_server.hpp"
#include "transports/server/logging.hpp"
#include "transports/server/socket_server.hpp"
#include "transports/server/tenancy.hpp"
#include "transports/token.hpp"
#include "transports/version.hpp"

namespace dibs::server {
namespace {

struct Options {
  bool is_in_background = false;
  std::filesystem::path worktree;
  std::filesystem::path store;
  std::optional<HttpOptions> http;
};

/// Threads inherit the mask, so the signals that stop the server reach only this descriptor.
Descriptor catch_stop_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) ::sigaddset(&signals, signal);
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  return Descriptor{checked(::signalfd(-1, &signals, SFD_CLOEXEC), "cannot catch signals")};
}

void request_stop() {
  ::kill(::getpid(), SIGTERM);
}

/// Returns when the server is asked to stop. Ends the process if its store is deleted: closing the
/// store would only write files into it again.
void wait_for_stop(const Descriptor& signals, const Descriptor& lock,
                   const std::filesystem::path& store) {
  const Descriptor watch = watch_store(store);
  constexpr int unwatched_milliseconds = 5000;
  for (std::string changes; still_holds(lock, store); changes.clear()) {
    std::array<pollfd, 2> watched{{{signals.get(), POLLIN}, {watch.get(), POLLIN}}};
    ::poll(watched.data(), watched.size(), watch ? -1 : unwatched_milliseconds);
    if (watched[0].revents != 0) return;
    if (watched[1].revents != 0) read_some(watch.get(), changes);
  }
  std::_Exit(0);
}

/// It takes the store from a background server for as long as it works, and agents' calls wait
/// meanwhile.
int prune(const std::filesystem::path& store, const std::string& date) {
  const auto before = dibs::parse_time(date);
  if (!before)
    throw std::runtime_error(
        "--before takes a date (2030-01-31), or a time with its UTC offset (2030-01-31T09:00:00Z)");
  const Descriptor lock = take_over(store, true);
  const auto [removed, kept] = persistence::prune(store, *before, SystemClock{}.now());
  std::printf("Removed %lu events, and kept %lu.\n", removed, kept);
  return 0;
}

/// Its parts live until the process ends, so that none is destroyed under the loop's feet.
class Server {
 public:
  [[noreturn]] void run(const Options& options) {
    const Descriptor lock = take_over(options.store, !options.is_in_background);
    if (!lock) std::_Exit(0);
    const Descriptor signals = catch_stop_signals();
    start(options);
    start_logging(options.store, options.is_in_background);
    log_info("dibs " + std::string{version} + " serves " + options.worktree.string());
    loop_->run([this] { board_->reopen(); });
    wait_for_stop(signals, lock, options.store);
    stop();
    log_info("stopped");
    std::_Exit(has_failed_ ? 1 : 0);
  }

 private:
  void start(const Options& options) {
    // Nothing but the URL may reach standard output.
    const Descriptor announcements{::dup(STDOUT_FILENO)};
    ::dup2(STDERR_FILENO, STDOUT_FILENO);

    loop_ = std::make_unique<actors::Loop>();
    engine_ = std::make_unique<Engine>(
        EngineOptions{.root = options.worktree,
                      .store = options.store,
                      .system = &loop_->actors(),
                      .on_failure = [this](const std::string& cause) { on_failure(cause); }});
    adapter_ = std::make_unique<Adapter>(*loop_, *engine_);
    connections_ = std::make_unique<Connections>(loop_->io(), *adapter_);
    board_ = std::make_unique<BoardDoor>(
        loop_->io(), options.store, [this, options]() -> const Site& { return site(options); });
    loop_->run([&] {
      if (options.http) {
        http_ = std::make_unique<HttpServer>(loop_->io(), *options.http, site(options));
      }
      socket_ = std::make_unique<SocketServer>(loop_->io(), frames::listen(options.store),
                                               *connections_, options.is_in_background,
                                               request_stop, [this] { return board_->open(); });
      if (http_) write_all(announcements.get(), http_->origin() + "/mcp\n");
    });
  }

  /// Made on first use, so that a server with no HTTP makes no token.
  const Site& site(const Options& options) {
    if (!site_)
      site_ = std::make_unique<Site>(Site{*connections_, options.store, http_token(options.store),
                                          describe_repository(options.worktree),
                                          [this] { socket_->note_use(); }});
    return *site_;
  }

  void stop() {
    loop_->run([this] {
      adapter_->detach(socket_->is_being_replaced());
      socket_->stop_accepting();
      if (http_) http_->stop_accepting();
      board_->close();
    });
    engine_.reset();
    adapter_->flush();
  }

  void on_failure(const std::string& cause) {
    log_warning("stopping, because the store failed: " + cause);
    has_failed_ = true;
    request_stop();
  }

  std::unique_ptr<actors::Loop> loop_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Adapter> adapter_;
  std::unique_ptr<Connections> connections_;
  std::unique_ptr<Site> site_;
  std::unique_ptr<HttpServer> http_;
  std::unique_ptr<BoardDoor> board_;
  std::unique_ptr<SocketServer> socket_;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace
}  // namespace dibs::server

int main(int argc, char** argv) {
  using namespace dibs::server;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 3) {
    std::fputs("dibs-server is started by `dibs`. Run `dibs serve` instead.\n", stderr);
    return 2;
  }
  Options options{words[0] == "background", words[1], words[2]};
  Server server;
  try {
    dibs::prepare_process();
    if (words[0] == "prune") return prune(options.store, words.at(3));
    if (words.size() > 6 && !words[3].empty())
      options.http = with_address({{}, words[4], words[5], !words[6].empty()}, words[3]);
    if (options.is_in_background) dibs::leave_starter();
    server.run(options);
  } catch (const std::exception& error) {
    // In the background, the starter shows it.
    std::fprintf(stderr, "%s%s\n",
                 options.is_in_background ? "" : "dibs: ", dibs::printable(error.what()).c_str());
    std::_Exit(1);
  }
}
