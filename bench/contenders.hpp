#pragma once

#include <functional>

#include "bench/process.hpp"
#include "bench/workload.hpp"

namespace dibs::bench {

/// One way to claim and release three files.
struct Contender {
  std::string name;
  /// The workloads that mean something to it.
  std::vector<Workload> workloads;
  int most_clients = bench::most_clients;
  /// Starts its server, if it has one that lasts, on first use.
  std::function<Figures(const Load&)> run;
};

Contender dibs_embedded(const Scratch& scratch);
Contender dibs_over_stdio(const Scratch& scratch);
Contender dibs_over_http(const Scratch& scratch);

Contender redis_lock_script(const Scratch& scratch);
Contender etcd_transaction(const Scratch& scratch);
Contender do_nothing_sdk_server();
Contender bare_append(const Scratch& scratch);

/// The least that a durable write can do.
class SyncedFile {
 public:
  explicit SyncedFile(const Scratch& scratch);
  /// Writes 300 bytes, and syncs them.
  void append() const;

 private:
  Descriptor file_;
};

inline constexpr std::string_view bench_token = "bench";

/// `dibs serve`, whose first line is its URL.
Process serve(const std::filesystem::path& repository, const std::string& store);
Figures run_over_http(pid_t server, int port, const Load& load);

}  // namespace dibs::bench
