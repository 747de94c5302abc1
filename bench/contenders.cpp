#include "bench/contenders.hpp"

#include <fcntl.h>
#include <fmt/compile.h>
#include <openssl/evp.h>

#include "bench/embedded.hpp"
#include "bench/mcp_wire.hpp"
#include "bench/redis.hpp"

namespace dibs::bench {
namespace {

std::vector<Workload> every_workload() {
  return {Workload::spread, Workload::hot, Workload::patterns};
}

template <class Connect>
Figures run_against(pid_t server, const Load& load, Connect connect) {
  std::vector<Wire> wires;
  std::generate_n(std::back_inserter(wires), load.clients, connect);
  Figures figures = run_wires(wires, load);
  figures.megabytes = resident_megabytes(server);
  return figures;
}

std::string base64(std::string_view bytes) {
  std::string text(bytes.size() / 3 * 4 + 5, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()),
                              static_cast<int>(bytes.size())));
  return text;
}

std::string etcd_request(const Agent& agent) {
  const std::string owner = base64(agent.name);
  std::string conditions;
  std::string changes;
  for (const std::string& file : agent.files) {
    const std::string key = base64(file);
    if (agent.step == Agent::Step::claim) {
      conditions += fmt::format(R"({{"key":"{}","target":"CREATE","createRevision":"0"}},)", key);
      changes += fmt::format(R"({{"requestPut":{{"key":"{}","value":"{}"}}}},)", key, owner);
    } else {
      conditions += fmt::format(R"({{"key":"{}","target":"VALUE","value":"{}"}},)", key, owner);
      changes += fmt::format(R"({{"requestDeleteRange":{{"key":"{}"}}}},)", key);
    }
  }
  conditions.pop_back();
  changes.pop_back();
  return http_post("/v3/kv/txn", "",
                   fmt::format(R"({{"compare":[{}],"success":[{}]}})", conditions, changes));
}

Agent::Verdict judge_etcd(const std::string& response, Agent& /*agent*/) {
  if (response.find(R"("header")") == std::string::npos)
    throw std::runtime_error("etcd: " + response);
  return response.find(R"("succeeded":true)") == std::string::npos ? Agent::Verdict::refused
                                                                   : Agent::Verdict::succeeded;
}

constexpr std::string_view lock_script = R"(
if ARGV[1] == 'claim' then
  if redis.call('EXISTS', KEYS[1], KEYS[2], KEYS[3]) > 0 then return 0 end
  redis.call('MSET', KEYS[1], ARGV[2], KEYS[2], ARGV[2], KEYS[3], ARGV[2])
else
  if redis.call('GET', KEYS[1]) ~= ARGV[2] then return 0 end
  redis.call('DEL', KEYS[1], KEYS[2], KEYS[3])
end
return 1)";

}  // namespace

Figures run_over_http(pid_t server, int port, const Load& load) {
  std::vector<Descriptor> sockets;
  return run_against(server, load, [&] {
    return mcp_over_http(sockets.emplace_back(connect_to(port)), bench_token);
  });
}

Process serve(const std::filesystem::path& repository, const std::string& store) {
  return {{"env", fmt::format("DIBS_TOKEN={}", bench_token), dibs_program(), "serve", "--http",
           "127.0.0.1:0", "--store", store},
          repository};
}

Contender dibs_embedded(const Scratch& scratch) {
  return {"dibs, embedded", every_workload(), most_clients, [&](const Load& load) {
            return in_own_process([&] {
              Engine engine{engine_options(scratch)};
              return run_embedded(engine, load);
            });
          }};
}

Contender dibs_over_stdio(const Scratch& scratch) {
  return {"dibs, stdio", every_workload(), most_clients, [&](const Load& load) {
            const std::string store = scratch.fresh_directory();
            Process server = serve(scratch.repository(), store);
            server.read_line();
            std::vector<Process> bridges;
            return run_against(server.id(), load, [&] {
              bridges.push_back({{dibs_program(), "mcp", "--store", store}, scratch.repository()});
              return mcp_over_stdio(bridges.back());
            });
          }};
}

Contender dibs_over_http(const Scratch& scratch) {
  return {"dibs, HTTP", every_workload(), most_clients, [&](const Load& load) {
            Process server = serve(scratch.repository(), scratch.fresh_directory());
            return run_over_http(server.id(), port_in(server.read_line()), load);
          }};
}

Contender redis_lock_script(const Scratch& scratch) {
  const auto run = [&](const Load& load) {
    Redis redis{scratch};
    const std::string script = redis.load_script(lock_script);
    return run_against(redis.id(), load, [&] {
      Wire wire = redis.connect();
      wire.request = [&](const Agent& agent) {
        const auto& [a, b, c] = agent.files;
        const char* action = agent.step == Agent::Step::claim ? "claim" : "release";
        return redis_command({"EVALSHA", script, "3", a, b, c, action, agent.name});
      };
      wire.judge = [](const std::string& reply, Agent& /*agent*/) {
        return reply == ":1" ? Agent::Verdict::succeeded : Agent::Verdict::refused;
      };
      return wire;
    });
  };
  return {"Redis", {Workload::spread, Workload::hot}, most_clients, run};
}

Contender etcd_transaction(const Scratch& scratch) {
  const auto run = [&](const Load& load) {
    const int port = free_port();
    const std::string clients = fmt::format("http://127.0.0.1:{}", port);
    const std::string peers = fmt::format("http://127.0.0.1:{}", free_port());
    // The short election only speeds up the start of a cluster of one.
    const Process etcd{{"etcd", "--listen-client-urls", clients, "--advertise-client-urls", clients,
                        "--listen-peer-urls", peers, "--initial-advertise-peer-urls", peers,
                        "--initial-cluster", "default=" + peers, "--election-timeout", "500",
                        "--logger", "zap", "--log-outputs", "/dev/null"},
                       scratch.fresh_directory()};
    std::vector<Descriptor> sockets;
    return run_against(etcd.id(), load, [&] {
      const int socket = sockets.emplace_back(connect_to(port)).get();
      Wire wire{socket, socket, etcd_request,
                [](std::string& bytes) { return take_http_response(bytes); }, judge_etcd};
      wire.exchange(http_post("/v3/kv/range", "", R"({"key":"AA=="})"));
      return wire;
    });
  };
  return {"etcd", {Workload::spread, Workload::hot}, most_clients, run};
}

Contender do_nothing_sdk_server() {
  const auto server = std::make_shared<std::optional<Process>>();
  const auto run = [server, port = 0](const Load& load) mutable {
    if (!*server) {
      Process& node = server->emplace(Process{{"node", "bench/peers/sdk_server.mjs"}, "."});
      port = port_in(node.read_line());
      // It lasts for the whole run, and gets time to compile its hot code first.
      run_over_http(node.id(), port, {Workload::spread, 16, 4 * load.seconds});
    }
    return run_over_http(server->value().id(), port, load);
  };
  return {"SDK server", {Workload::spread}, most_clients, run};
}

SyncedFile::SyncedFile(const Scratch& scratch) {
  const auto path = scratch.fresh_directory() / "log";
  file_ = Descriptor{checked(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600), path)};
}

void SyncedFile::append() const {
  static const std::string record(300, 'x');
  checked(write_all(file_.get(), record) ? ::fdatasync(file_.get()) : -1, "cannot append");
}

Contender bare_append(const Scratch& scratch) {
  const auto run = [&](const Load& load) {
    const SyncedFile file{scratch};
    Window window{load.seconds};
    while (!window.is_over()) {
      const auto started = Stopwatch::now();
      file.append();
      window.count_timed(started);
    }
    return window.figures();
  };
  return {"bare append", {Workload::spread}, 1, run};
}

}  // namespace dibs::bench
