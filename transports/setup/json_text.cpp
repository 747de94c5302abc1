#include "transports/setup/json_text.hpp"

#include <json/json.h>
#include <boost/algorithm/string/replace.hpp>

#include <optional>

#include "messages/text.hpp"
#include "transports/setup/blocks.hpp"

namespace dibs::setup {
namespace {

namespace json = boost::json;
constexpr const char* blanks = " \t\r\n";

/// JsonCpp, because it reads comments and tells where each value is.
std::optional<Json::Value> parse(const std::string& text, std::string& complaint) {
  Json::CharReaderBuilder settings;
  settings["failIfExtra"] = settings["rejectDupKeys"] = true;
  settings["collectComments"] = settings["skipBom"] = false;
  Json::Value root;
  const std::unique_ptr<Json::CharReader> reader{settings.newCharReader()};
  return reader->parse(text.data(), text.data() + text.size(), &root, &complaint)
             ? std::optional{root}
             : std::nullopt;
}

std::string indented(const json::value& value, const std::string& margin, const std::string& unit) {
  const json::array* list = value.if_array();
  if (!value.is_object() && (list == nullptr || !list->front().is_object()))
    return json::serialize(value);
  std::string items;
  const auto add = [&](const std::string& key, const json::value& item) {
    items +=
        (items.empty() ? "\n" : ",\n") + margin + unit + key + indented(item, margin + unit, unit);
  };
  if (list != nullptr) {
    for (const json::value& item : *list) add("", item);
    return '[' + items + '\n' + margin + ']';
  }
  for (const auto& member : value.get_object())
    add(json::serialize(member.key()) + ": ", member.value());
  return '{' + items + '\n' + margin + '}';
}

/// A value and those that hold it, outermost first, each with its key unless it is in a list.
using Lineage = std::vector<std::pair<const Json::Value*, std::string>>;

/// Settings and their text, which is parsed again after each edit.
class Document {
 public:
  explicit Document(std::string text)
      : has_mark_(text.starts_with(byte_order_mark)), text_(std::move(text)) {
    if (has_mark_) text_.erase(0, byte_order_mark.size());
    const std::string with_object =
        text_ +
        with_line_ends_of(text_, text_.empty() || text_.ends_with('\n') ? "{}\n" : "\n{}\n");
    // It may hold nothing but comments.
    if (std::string complaint; parse(with_object, complaint)) text_ = with_object;
    reread();
  }

  [[nodiscard]] std::string text() const {
    return has_mark_ ? std::string{byte_order_mark} + text_ : text_;
  }
  [[nodiscard]] const Json::Value& root() const { return root_; }

  /// As far along the entry's path as there is anything, and on to its hook if that is there.
  [[nodiscard]] Lineage trace(const JsonEntry& entry) const {
    Lineage lineage{{&root_, ""}};
    for (const std::string& key : entry.path) {
      const auto& [holder, name] = lineage.back();
      if (!holder->isObject()) throw std::runtime_error('"' + name + "\" is not an object");
      if (!holder->isMember(key)) return lineage;
      lineage.emplace_back(&(*holder)[key], key);
    }
    if (entry.is_hook && !lineage.back().first->isArray())
      throw std::runtime_error('"' + entry.path.back() + "\" is not a list");
    if (entry.is_hook) trace_hook(lineage);
    return lineage;
  }

  static bool reaches(const Lineage& lineage, const JsonEntry& entry) {
    return lineage.size() > entry.path.size() + (entry.is_hook ? 1 : 0);
  }

  /// First in its holder, where no comment of the user's gets a new neighbour.
  void insert(const Lineage& lineage, const JsonEntry& entry) {
    const Json::Value& holder = *lineage.back().first;
    const std::size_t depth = lineage.size() - 1;
    json::value value = entry.value;
    if (entry.is_hook && holder.isObject()) value = json::array(1, value);
    for (std::size_t level = entry.path.size(); level > depth + 1; --level)
      value = json::object{{entry.path[level - 1], value}};

    const std::string unit = indent_unit();
    std::string margin;
    for (std::size_t level = 0; level < depth; ++level) margin += unit;
    std::string addition =
        '\n' + margin + unit +
        (holder.isObject() ? json::serialize(json::string_view{entry.path[depth]}) + ": " : "") +
        indented(value, margin + unit, unit);
    const std::size_t start = holder.getOffsetStart() + 1;
    if (!holder.empty()) addition += ',';
    if (holder.empty() && text_[start] != '\n' && text_[start] != '\r') addition += '\n' + margin;
    text_.insert(start, with_line_ends_of(text_, addition));
    reread();
  }

  void erase(Lineage lineage) {
    while (lineage.size() > 2 && is_all_of(*lineage[lineage.size() - 2].first, lineage.back()))
      lineage.pop_back();
    const auto& [value, key] = lineage.back();
    std::size_t start = value->getOffsetStart();
    if (!key.empty()) start = text_.rfind('"' + key + '"', start - 1);
    if (start == std::string::npos)
      throw std::runtime_error('"' + key + "\" is spelled with escapes");
    const std::size_t limit = value->getOffsetLimit();
    const std::size_t next = next_token(limit);
    const bool has_comma = text_[next] == ',';
    std::size_t previous = 0;
    for (const Json::Value& sibling : *lineage[lineage.size() - 2].first) {
      if (sibling.getOffsetLimit() <= value->getOffsetStart())
        previous = std::max<std::size_t>(previous, sibling.getOffsetLimit());
    }
    if (has_comma) text_.erase(next, 1);
    // The line end before it stays if it may close a comment that would swallow what follows.
    const std::size_t before = text_.find_last_not_of(blanks, start - 1) + 1;
    const bool follows_comment = text_.find("//", text_.rfind('\n', before - 1) + 1) < before;
    const bool ends_line =
        std::string_view{"\r\n"}.find(text_[text_.find_first_not_of(" \t", limit)]) !=
        std::string_view::npos;
    if (ends_line || !follows_comment) start = before;
    text_.erase(start, limit - start);
    if (!has_comma && previous > 0) text_.erase(next_token(previous), 1);
    reread();
  }

 private:
  void reread() {
    std::string complaint;
    auto parsed = parse(text_, complaint);
    boost::algorithm::replace_all(complaint, "\n ", ":");
    if (!parsed)
      throw std::runtime_error("it is not valid JSON: " +
                               complaint.substr(2, complaint.find('\n') - 2));
    if (!parsed->isObject()) throw std::runtime_error("it is not a JSON object");
    root_ = std::move(*parsed);
  }

  /// Goes on from a list to the hook in it that runs dibs, which may be in a group.
  static bool trace_hook(Lineage& lineage) {
    for (const Json::Value& item : *lineage.back().first) {
      if (!item.isObject()) continue;
      lineage.emplace_back(&item, "");
      if (item["command"].isString() &&
          item["command"].asString().find("exec dibs hook") != std::string::npos)
        return true;
      lineage.emplace_back(&item["hooks"], "hooks");
      if (item["hooks"].isArray() && trace_hook(lineage)) return true;
      lineage.resize(lineage.size() - 2);
    }
    return false;
  }

  /// Whether `holder` means nothing without this child: a group is nothing without its hooks.
  [[nodiscard]] bool is_all_of(const Json::Value& holder, const Lineage::value_type& child) const {
    const auto has_comment = [&](std::size_t from, std::size_t to) {
      return text_.find('/', from) < to;
    };
    return child.second == "hooks" ||
           (holder.size() == 1 &&
            !has_comment(holder.getOffsetStart(), child.first->getOffsetStart()) &&
            !has_comment(child.first->getOffsetLimit(), holder.getOffsetLimit()));
  }

  /// Past blanks and comments.
  [[nodiscard]] std::size_t next_token(std::size_t from) const {
    const std::size_t at = text_.find_first_not_of(blanks, from);
    if (text_[at] != '/') return at;
    return next_token(text_[at + 1] == '/' ? text_.find_first_of("\r\n", at)
                                           : text_.find("*/", at + 2) + 2);
  }

  [[nodiscard]] std::string indent_unit() const {
    if (root_.empty()) return "  ";
    const auto first = std::min_element(root_.begin(), root_.end(),
                                        [](const Json::Value& a, const Json::Value& b) {
                                          return a.getOffsetStart() < b.getOffsetStart();
                                        });
    const std::size_t line = text_.rfind('\n', first->getOffsetStart()) + 1;
    const std::string margin = text_.substr(line, text_.find_first_not_of(" \t", line) - line);
    return margin.empty() ? "  " : margin;
  }

  bool has_mark_;
  std::string text_;
  Json::Value root_;
};

}  // namespace

std::string add_entries(std::string text, const std::vector<JsonEntry>& entries) {
  Document document{std::move(text)};
  for (const JsonEntry& entry : std::vector(entries.rbegin(), entries.rend())) {
    if (const Lineage lineage = document.trace(entry); !Document::reaches(lineage, entry))
      document.insert(lineage, entry);
  }
  return document.text();
}

std::string remove_entries(std::string text, const std::vector<JsonEntry>& entries) {
  if (text.find("dibs") == std::string::npos) return text;
  Document document{text};
  bool has_changed = false;
  for (const JsonEntry& entry : entries) {
    const Lineage lineage = document.trace(entry);
    if (entry.is_needed_by_all || !Document::reaches(lineage, entry)) continue;
    // A server that differs from ours is the user's own.
    if (std::string complaint;
        !entry.is_hook && parse(json::serialize(entry.value), complaint) != *lineage.back().first)
      continue;
    document.erase(lineage);
    has_changed = true;
  }
  if (!has_changed) return text;
  const auto needed = std::ranges::count_if(entries, [&](const JsonEntry& entry) {
    return entry.is_needed_by_all && document.root().isMember(entry.path.front());
  });
  const bool has_comments = document.text().find('/') != std::string::npos;
  return document.root().size() == needed && !has_comments ? "" : document.text();
}

std::string server_command(const std::string& text) {
  const Document document{text};
  for (const char* key : {"mcpServers", "servers"}) {
    const Json::Value& command =
        Json::Path{std::string{key} + ".dibs.command"}.resolve(document.root());
    if (command.isString()) return command.asString();
  }
  return {};
}

bool is_set(const std::string& text, const std::string& key) {
  return Document{text}.root()[key] == true;
}

}  // namespace dibs::setup
