#include "bench/workload.hpp"

#include <fmt/compile.h>

#include <fstream>

#include "bench/process.hpp"

namespace dibs::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 12> stems{"index",  "router", "session", "render",
                                                 "config", "schema", "client",  "parser",
                                                 "cache",  "worker", "format",  "errors"};
constexpr std::size_t packages = 24;
constexpr std::size_t modules = 17;

}  // namespace

std::string file_of(std::size_t client, std::size_t stem) {
  const std::size_t place = client * 7 + stem * 31;
  return fmt::format(FMT_COMPILE("src/package{}/module{}/{}_{}.ts"), place % packages,
                     place % modules, stems[stem], client);
}

Scratch::Scratch(const fs::path& parent) : top_(parent) {
  Process{{"git", "init", "-q", "-b", "main", repository()}, top_.path()}.finish();
  for (std::size_t client = 0; client < most_clients; ++client) {
    for (std::size_t stem = 0; stem < stems.size(); ++stem) {
      const fs::path file = repository() / file_of(client, stem);
      fs::create_directories(file.parent_path());
      std::ofstream{file}.flush();
    }
  }
  ::sync();
}

fs::path Scratch::fresh_directory() const {
  return directories_.emplace_back(top_.path()).path();
}

Agent::Agent(int number, Workload workload)
    : name(fmt::format("agent-{}", number)),
      number_(number),
      workload_(workload),
      random_(number + 1) {
  start_claim();
}

void Agent::start_claim() {
  step = Step::claim;
  const std::size_t first = random_();
  for (std::size_t i = 0; i < files.size(); ++i)
    files[i] = file_of(number_, (first + i) % stems.size());
  if (workload_ == Workload::hot) files[0] = "package.json";
  if (workload_ == Workload::patterns) {
    files[0] = fmt::format(FMT_COMPILE("src/package{}/**/*_{}.ts"), random_() % packages, number_);
  }
  asked_at_ = Stopwatch::now();
}

void Agent::advance(Verdict verdict, Window& window) {
  if (step == Step::release) {
    if (verdict != Verdict::succeeded) throw std::runtime_error("a release was refused");
    window.count();
    window.is_over() ? void(step = Step::done) : start_claim();
  } else if (verdict == Verdict::succeeded) {
    window.count_timed(asked_at_);
    step = Step::release;
  } else if (verdict == Verdict::queued) {
    step = Step::wait;
  } else if (window.is_over()) {
    step = Step::done;
  }
}

}  // namespace dibs::bench
