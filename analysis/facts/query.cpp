#include <mutex>

#include "analysis/facts/syntax.hpp"
#include "messages/invariant.hpp"

namespace dibs::analysis {
namespace {

constexpr std::uint64_t parse_microseconds = 5'000'000;
constexpr std::uint32_t most_open_matches = 256;

struct Predicate {
  std::string_view name;
  std::uint32_t capture = 0;
  std::vector<std::string_view> strings;

  [[nodiscard]] bool holds_for(std::string_view text) const {
    const bool is_negated = name == "not-starts?";
    return is_negated != std::ranges::any_of(strings, [&](std::string_view string) {
             if (is_negated) return text.starts_with(string);
             return name == "eq?" ? text == string : text.find(string) != std::string_view::npos;
           });
  }
};

struct CompiledQuery {
  std::once_flag compiled;
  std::unique_ptr<TSQuery, decltype(&ts_query_delete)> query{nullptr, ts_query_delete};
  std::vector<std::string_view> capture_names;
  std::vector<std::vector<Predicate>> predicates;

  void compile(const Language& language) {
    std::uint32_t offset = 0;
    TSQueryError error = TSQueryErrorNone;
    query.reset(ts_query_new(language.grammar(), language.query.data(), language.query.size(),
                             &offset, &error));
    if (!query)
      invariant_failed(language.query.substr(offset, 80).c_str(), std::string{language.key}.c_str(),
                       error);
    for (std::uint32_t id = 0; id < ts_query_capture_count(query.get()); ++id) {
      capture_names.push_back(string_for(ts_query_capture_name_for_id, id));
    }
    for (std::uint32_t pattern = 0; pattern < ts_query_pattern_count(query.get()); ++pattern) {
      predicates.push_back(predicates_of(pattern));
    }
  }

  template <class Lookup>
  std::string_view string_for(Lookup lookup, std::uint32_t id) const {
    std::uint32_t size = 0;
    const char* text = lookup(query.get(), id, &size);
    return {text, size};
  }

  [[nodiscard]] std::vector<Predicate> predicates_of(std::uint32_t pattern) const {
    std::uint32_t count = 0;
    const TSQueryPredicateStep* steps =
        ts_query_predicates_for_pattern(query.get(), pattern, &count);
    std::vector<Predicate> found;
    for (std::uint32_t i = 0; i < count; ++i) {
      Predicate& predicate = found.emplace_back(Predicate{
          string_for(ts_query_string_value_for_id, steps[i].value_id), steps[i + 1].value_id});
      for (i += 2; steps[i].type != TSQueryPredicateStepTypeDone; ++i) {
        predicate.strings.push_back(string_for(ts_query_string_value_for_id, steps[i].value_id));
      }
    }
    return found;
  }
};

/// Compiling takes tens of milliseconds, so it is done once, and only for the languages that are
/// met.
const CompiledQuery& query_of(const Language& language) {
  static std::vector<CompiledQuery> queries(all_languages().size());
  CompiledQuery& query = queries[&language - all_languages().data()];
  std::call_once(query.compiled, [&] { query.compile(language); });
  return query;
}

}  // namespace

Tree parse(const Language& language, std::string_view text) {
  thread_local const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser{
      ts_parser_new(), ts_parser_delete};
  // Otherwise it would go on with a parse that timed out.
  ts_parser_reset(parser.get());
  ts_parser_set_timeout_micros(parser.get(), parse_microseconds);
  INVARIANT(ts_parser_set_language(parser.get(), language.grammar()));
  return {ts_parser_parse_string(parser.get(), nullptr, text.data(), text.size()), ts_tree_delete};
}

std::string_view text_of(TSNode node, std::string_view source) {
  const std::uint32_t start = ts_node_start_byte(node);
  return source.substr(start, ts_node_end_byte(node) - start);
}

void run_query(const Language& language, TSNode root, std::string_view text,
               const std::function<void(std::span<const Capture>)>& visit) {
  thread_local const std::unique_ptr<TSQueryCursor, decltype(&ts_query_cursor_delete)> cursor{
      ts_query_cursor_new(), ts_query_cursor_delete};
  const CompiledQuery& compiled = query_of(language);
  ts_query_cursor_set_match_limit(cursor.get(), most_open_matches);
  ts_query_cursor_exec(cursor.get(), compiled.query.get(), root);
  std::vector<Capture> captures;
  for (TSQueryMatch match; ts_query_cursor_next_match(cursor.get(), &match); captures.clear()) {
    bool holds = true;
    for (const TSQueryCapture& capture : std::span{match.captures, match.capture_count}) {
      captures.push_back({compiled.capture_names[capture.index], capture.node});
      for (const Predicate& predicate : compiled.predicates[match.pattern_index]) {
        holds = holds && (predicate.capture != capture.index ||
                          predicate.holds_for(text_of(capture.node, text)));
      }
    }
    if (holds) visit(captures);
  }
}

}  // namespace dibs::analysis
