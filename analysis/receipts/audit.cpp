#include "analysis/receipts/audit.hpp"

#include <boost/json.hpp>

#include <list>
#include <map>
#include <set>

#include "analysis/git/baseline.hpp"
#include "analysis/git/git.hpp"
#include "messages/json.hpp"
#include "messages/text.hpp"

namespace dibs::analysis {
namespace {

/// From a path and a blob to the blobs that receipts turned it into. An absent file's blob is
/// empty.
using Steps = std::multimap<std::pair<std::string, std::string>, std::string>;

Steps steps_in(std::span<const boost::json::object> receipts) {
  Steps steps;
  for (const auto& receipt : receipts) {
    for (const auto& file : receipt.at("files").as_array()) {
      steps.emplace(std::pair{string_at(file, "path"), string_at(file, "before")},
                    string_at(file, "after"));
    }
  }
  return steps;
}

/// In at least one step, so that a change of mode needs a receipt too.
bool leads_to(const Steps& steps, const RawChange& change) {
  const std::string path = as_utf8(change.path);
  std::set<std::string> reached;
  for (std::vector pending{change.before.blob}; !pending.empty();) {
    auto [step, end] = steps.equal_range({path, pending.back()});
    for (pending.pop_back(); step != end; ++step) {
      if (reached.insert(step->second).second) pending.push_back(step->second);
    }
  }
  return reached.contains(change.after.blob);
}

}  // namespace

std::vector<Unreceipted> audit(const std::filesystem::path& worktree, const std::string& range,
                               std::span<const boost::json::object> receipts) {
  const Steps steps = steps_in(receipts);
  const std::string printed = run_git(
      worktree, {{"log", "--root", "--raw", "-z", "--no-abbrev", "--no-renames",
                  "--no-show-signature", "--ignore-submodules=none", "--diff-merges=remerge",
                  "--format=%H", "--end-of-options", range, "--"}});
  // Each commit goes before the last. With `--reverse`, git 2.39 gets the remerge of a merge wrong.
  std::list<Unreceipted> found;
  auto newer = found.end();
  std::string commit;
  for (std::string_view rest = printed; !rest.empty();) {
    if (rest.starts_with('\n')) {
      rest.remove_prefix(1);
    } else if (!rest.starts_with(':')) {
      commit = take_field(rest, '\0');
      newer = found.begin();
    } else if (RawChange change = take_raw_change(rest); !leads_to(steps, change)) {
      found.insert(newer, {commit, std::move(change.path)});
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace dibs::analysis
