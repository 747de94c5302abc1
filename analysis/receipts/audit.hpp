#pragma once

#include <boost/json/object.hpp>

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace dibs::analysis {

struct Unreceipted {
  std::string commit;
  std::string path;
};

/// The file changes in the commits of `range` for which no run of verified receipts leads from the
/// old blob to the new. Of a merge, only what was edited by hand counts. Throws `GitError`.
std::vector<Unreceipted> audit(const std::filesystem::path& worktree, const std::string& range,
                               std::span<const boost::json::object> receipts);

}  // namespace dibs::analysis
