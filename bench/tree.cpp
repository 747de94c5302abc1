#include "bench/tree.hpp"

#include <fmt/format.h>

#include <fstream>
#include <thread>

#include "analysis/facts/language.hpp"
#include "bench/process.hpp"

namespace dibs::bench {
namespace {

namespace fs = std::filesystem;

/// From Debian's python3-django.
constexpr const char* django = "/usr/lib/python3/dist-packages/django";

}  // namespace

Tree plant_django(const Scratch& scratch, int copies) {
  Tree tree{scratch.fresh_directory()};
  for (int copy = 0; copy < copies; ++copy) {
    for (const auto& entry : fs::recursive_directory_iterator{django}) {
      if (!entry.is_regular_file() || entry.path().extension() == ".pyc") continue;
      const fs::path file =
          tree.top / fmt::format("copy{}/django", copy) / entry.path().lexically_relative(django);
      fs::create_directories(file.parent_path());
      fs::copy_file(entry, file);
      if (analysis::language_of(file.native()) == nullptr) continue;
      std::ofstream{tree.sources.emplace_back(file), std::ios::app}
          << (file.extension() == ".py" ? "\n# " : "\n// ") << copy << '\n';
    }
  }
  // Git takes files as new as its index for modified, and would read them all at every look.
  std::this_thread::sleep_for(std::chrono::milliseconds{1100});
  Process{{"sh", "-c",
           "git init -q && git add -A && git -c user.name=bench -c "
           "user.email=bench@example.invalid -c gc.auto=0 commit -qm tree && sync"},
          tree.top}
      .finish();
  return tree;
}

}  // namespace dibs::bench
