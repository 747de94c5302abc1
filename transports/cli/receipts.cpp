#include "transports/cli/receipts.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <boost/json.hpp>

#include "messages/changes/values.hpp"
#include "messages/text.hpp"
#include "transports/cli/child.hpp"
#include "transports/client/launch.hpp"
#include "transports/client/link.hpp"
#include "transports/table.hpp"

namespace dibs::cli {
namespace {

namespace json = boost::json;

json::object page_of_receipts(const analysis::Location& location, const json::object& arguments) {
  return client::ask(location, "receipts", arguments).as_object();
}

/// Passes on each receipt's line, and returns the store's public key.
std::string for_each_receipt(const analysis::Location& location,
                             const std::function<void(std::string_view)>& visit) {
  for (json::object arguments;;) {
    const json::object page = page_of_receipts(location, arguments);
    for (const json::value& line : page.at("receipts").as_array()) visit(line.as_string());
    if (!page.contains("next_cursor")) return page.at("public_key").as_string().c_str();
    arguments["cursor"] = page.at("next_cursor");
  }
}

/// Strings as they are, and all else as JSON.
std::string text_at(const json::value& object, std::string_view key) {
  const json::value* value = object.as_object().if_contains(key);
  if (value == nullptr) return {};
  return value->is_string() ? std::string{value->get_string()} : json::serialize(*value);
}

void add_list(std::vector<Row>& rows, std::string heading, const json::value& list,
              const std::function<std::string(const json::value&)>& show) {
  for (const json::value& item : list.as_array())
    rows.push_back({std::exchange(heading, ""), show(item)});
}

}  // namespace

int show_receipt(const analysis::Location& location, const std::string& id, bool as_json) {
  const json::array found =
      ReceiptId::parse(id)
          ? page_of_receipts(location, {{"cursor", id}, {"limit", 1}}).at("receipts").as_array()
          : json::array{};
  if (found.empty()) throw std::runtime_error("there is no receipt " + id);
  if (as_json) {
    fmt::print("{}\n", printable(found[0].as_string()));
    return 0;
  }
  const json::value receipt = json::parse(found[0].as_string());

  std::vector<Row> rows;
  for (const auto& [heading, key] : {std::pair{"Receipt", "receipt_id"},
                                     {"Agent", "agent"},
                                     {"Intent", "intent"},
                                     {"Review", "review_text"},
                                     {"Base", "base_commit"},
                                     {"Started", "started_at"},
                                     {"Finished", "finished_at"},
                                     {"Strictness", "strictness"}}) {
    if (receipt.as_object().contains(key)) rows.push_back({heading, text_at(receipt, key)});
  }
  const auto plain = [](const json::value& path) { return std::string{path.as_string()}; };
  for (const auto& part : receipt.at("scope").as_object())
    add_list(rows, part.key() == "forbidden" ? "Forbidden" : "Scope", part.value(), plain);
  add_list(rows, "Changed", receipt.at("files"), [](const json::value& file) {
    return fmt::format("{}  +{} -{}  {:.8}..{:.8}", text_at(file, "path"),
                       text_at(file, "lines_added"), text_at(file, "lines_removed"),
                       text_at(file, "before"), text_at(file, "after"));
  });
  add_list(rows, "Findings", receipt.at("findings"), [](const json::value& finding) {
    const std::string waiver = text_at(finding, "waived");
    return fmt::format("{}:{}: {}: {}{}{}", text_at(finding, "file"), text_at(finding, "line"),
                       text_at(finding, "kind"), text_at(finding, "message"),
                       waiver.empty() ? "" : " Waived: ", waiver);
  });
  add_list(rows, "Not analysed", receipt.at("not_analysed"), [](const json::value& file) {
    return text_at(file, "file") + ": " + text_at(file, "reason");
  });
  add_list(rows, "By others", receipt.at("external_files"), [](const json::value& file) {
    return text_at(file, "path") + ": " + text_at(file, "agent");
  });
  add_list(rows, "Disowned", receipt.at("not_mine"), plain);
  add_list(rows, "Already modified", receipt.at("modified_at_start"), plain);
  rows.push_back({"Digest", text_at(receipt, "digest")});
  fmt::print("{}", format_table(std::move(rows)));
  return 0;
}

int export_receipts(const analysis::Location& location) {
  for_each_receipt(location, [](std::string_view line) { fmt::print("{}\n", printable(line)); });
  return 0;
}

int print_public_key(const analysis::Location& location) {
  fmt::print("{}\n", page_of_receipts(location, {}).at("public_key").as_string().c_str());
  return 0;
}

int verify_receipts(const std::string& file, const std::string& key) {
  return become_helper("dibs-receipts", {"verify", file, key});
}

int audit(const analysis::Location& location, const std::string& range, const std::string& file,
          const std::string& key) {
  if (!file.empty())
    return become_helper("dibs-receipts", {"audit", file, key, location.worktree, range});
  const Descriptor lines{checked(::memfd_create("receipts", 0), "cannot hold the receipts")};
  const std::string own_key = for_each_receipt(
      location, [&](std::string_view line) { write_all(lines.get(), std::string{line} + '\n'); });
  return become_helper("dibs-receipts", {"audit", fmt::format("/proc/self/fd/{}", lines.get()),
                                         key.empty() ? own_key : key, location.worktree, range});
}

}  // namespace dibs::cli
