#include "analysis/receipts/receipt.hpp"

#include <fmt/core.h>

#include "messages/json.hpp"
#include "messages/json_writer.hpp"
#include "messages/text.hpp"

namespace dibs::analysis {
namespace {

std::string text_at(const json::object& object, std::string_view key) {
  const json::value* value = object.if_contains(key);
  return value != nullptr && value->is_string() ? std::string{value->get_string()} : "";
}

std::string digest_of(const json::object& receipt) {
  json::object signed_part;
  for (const auto& member : receipt) {
    if (member.key() != "digest" && member.key() != "signature") signed_part.insert(member);
  }
  return hex_digest("sha256", json::serialize(signed_part));
}

/// What is wrong with a receipt that should follow `previous_digest`; empty if nothing.
std::string_view fault_in(const json::object& receipt, std::string_view previous_digest,
                          std::string_view public_key) {
  const std::string digest = digest_of(receipt);
  if (digest != text_at(receipt, "digest")) return "was altered";
  if (text_at(receipt, "public_key") != public_key) return "is signed with another key";
  if (!is_signed_by(public_key, digest, text_at(receipt, "signature")))
    return "has a false signature";
  if (text_at(receipt, "previous_digest") != previous_digest)
    return "is out of order, or one before it is missing";
  return {};
}

}  // namespace

ReceiptIssued issue(Receipt receipt, const std::optional<ReceiptReference>& previous,
                    const SigningKey& key) {
  receipt.receipt_id = {previous ? previous->receipt_id.value + 1 : 1};
  if (previous) receipt.previous_digest = previous->digest;
  receipt.public_key = key.public_key();
  json::value tree = json::parse(to_json(receipt, JsonStyle::whole()));
  json::object& object = tree.as_object();
  const std::string digest = digest_of(object);
  object["digest"] = digest;
  object["signature"] = key.sign(digest);
  return {{receipt.receipt_id, digest}, json::serialize(object)};
}

Result<std::vector<json::object>> verify_receipts(std::string_view lines,
                                                  std::string_view public_key) {
  std::vector<json::object> receipts;
  std::string key = fold(trim(public_key));
  for (std::size_t number = 1; !lines.empty(); ++number) {
    const std::string_view line = trim(take_field(lines, '\n'));
    if (line.empty()) continue;
    json::error_code error;
    json::value parsed = parse_json(line, error, {});
    if (error || !parsed.is_object()) {
      return Refusal{Code::invalid_argument,
                     fmt::format("line {} is not a JSON object in UTF-8", number)};
    }
    json::object& receipt = parsed.get_object();
    if (key.empty()) key = text_at(receipt, "public_key");
    const auto fault =
        fault_in(receipt, receipts.empty() ? "" : text_at(receipts.back(), "digest"), key);
    if (!fault.empty())
      return Refusal{Code::invalid_argument,
                     fmt::format("the receipt on line {} {}", number, fault)};
    receipts.push_back(std::move(receipt));
  }
  return receipts;
}

}  // namespace dibs::analysis
