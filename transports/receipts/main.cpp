// dibs-receipts: the commands that need OpenSSL, which `dibs` itself must not spend time loading.
// It is started as   dibs-receipts verify FILE KEY   or   dibs-receipts audit FILE KEY WORKTREE
// RANGE An empty KEY accepts any one signer.

#include <fmt/core.h>

#include "analysis/receipts/audit.hpp"
#include "analysis/receipts/receipt.hpp"
#include "messages/text.hpp"
#include "persistence/descriptor.hpp"
#include "persistence/files.hpp"

namespace dibs {
namespace {

int run(const std::vector<std::string>& words) {
  const std::string& file = words.at(1);
  const std::string& key = words.at(2);
  const auto lines = file == "-" ? read_to_end(STDIN_FILENO) : read_file(file);
  if (!lines) throw std::runtime_error("cannot read " + file);
  const auto receipts = analysis::verify_receipts(*lines, key);
  if (!receipts) throw std::runtime_error(receipts.refusal().message);
  if (key.empty() && !receipts->empty()) {
    fmt::print("The signer is unchecked: pass --key to require one. It is {}.\n",
               printable(receipts->front().at("public_key").as_string().c_str()));
  }
  if (words.front() == "verify") {
    if (receipts->empty()) throw std::runtime_error(file + " holds no receipt");
    fmt::print("Verified {} receipt{}: unaltered, in order, and none missing before the last.\n",
               receipts->size(), receipts->size() == 1 ? "" : "s");
    return 0;
  }

  const auto unreceipted = analysis::audit(words.at(3), words.at(4), *receipts);
  for (const auto& [commit, path] : unreceipted)
    fmt::print("{}  {}\n", commit.substr(0, 12), printable(path));
  if (unreceipted.empty()) fmt::print("Receipts account for every file change.\n");
  if (!unreceipted.empty())
    fmt::print(stderr, "File changes without a receipt: {}.\n", unreceipted.size());
  return unreceipted.empty() ? 0 : 1;
}

}  // namespace
}  // namespace dibs

int main(int argc, char** argv) {
  try {
    return dibs::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "dibs: %s\n", dibs::printable(error.what()).c_str());
    return 1;
  }
}
