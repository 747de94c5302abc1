#include "analysis/facts/measures.hpp"

#include <xxhash.h>

#include <boost/pending/disjoint_sets.hpp>

namespace dibs::analysis {
namespace {

constexpr std::uint32_t fewest_shaped_lines = 5;
constexpr std::size_t fewest_shaped_tokens = 30;
constexpr std::uint32_t fewest_lines_of_a_sparse_body = 9;
constexpr std::uint32_t fewest_lines_with_blocks = 20;
constexpr std::size_t fewest_statements_with_blocks = 8;
constexpr std::size_t statements_in_a_block = 4;

std::uint32_t lines_of(std::span<const Token> code) {
  std::uint32_t lines = 0;
  for (const Token& token : code) {
    if (&token == code.data() || token.row != (&token - 1)->row) ++lines;
    lines += token.more_lines;
  }
  return lines;
}

bool is_self(const Token& token) {
  static const std::array selves{hash_of_name("self"), hash_of_name("this")};
  return std::ranges::count(selves, token.value) > 0;
}

/// Names are numbered as they first appear, so a consistent renaming changes nothing. What is
/// called keeps its name, unless it is the function itself or was named before.
std::uint64_t shape_of(std::span<const Token> code, std::uint32_t own_name,
                       const Token* docstring = nullptr) {
  thread_local HashMap<std::uint32_t, std::uint32_t> numbers;
  thread_local std::vector<std::uint32_t> words;
  numbers.clear();
  words.clear();
  numbers.emplace(own_name, 0);
  for (const Token& token : code) {
    if (&token == docstring) continue;
    const bool is_called = &token != &code.back() && (&token + 1)->kind == TokenKind::open_call;
    const bool is_anothers_method = is_called && &token - code.data() >= 2 &&
                                    (&token - 1)->kind == TokenKind::member_access &&
                                    !is_self(*(&token - 2));
    if (!token.is_name()) {
      words.push_back(token.kind == TokenKind::literal ? 0 : token.value);
    } else if (is_anothers_method || (is_called && !numbers.contains(token.value))) {
      words.push_back(token.value);
    } else {
      words.push_back(~numbers.try_emplace(token.value, numbers.size()).first->second);
    }
  }
  return XXH3_64bits(words.data(), words.size() * sizeof words[0]) | 1;
}

/// Where each statement of a body starts, and then where the body ends.
std::vector<std::uint32_t> statement_bounds(TSNode body) {
  std::vector<std::uint32_t> bounds;
  TSTreeCursor cursor = ts_tree_cursor_new(body);
  std::uint32_t end = 0;
  for (bool has_child = ts_tree_cursor_goto_first_child(&cursor); has_child;
       has_child = ts_tree_cursor_goto_next_sibling(&cursor)) {
    const TSNode child = ts_tree_cursor_current_node(&cursor);
    if (!ts_node_is_named(child) || ts_node_is_extra(child)) continue;
    bounds.push_back(ts_node_start_byte(child));
    end = ts_node_end_byte(child);
  }
  ts_tree_cursor_delete(&cursor);
  bounds.push_back(end);
  return bounds;
}

}  // namespace

void measure_function(Definition& function, const Tokens& tokens, std::span<const Token> code,
                      TSNode body) {
  const auto body_code = tokens.between(ts_node_start_byte(body), ts_node_end_byte(body));
  const bool has_docstring = body_code.size() > 1 && body_code[0].kind == TokenKind::literal &&
                             body_code[1].row > body_code[0].row;
  function.complexity =
      1 + static_cast<int>(std::ranges::count(code, TokenKind::branch, &Token::kind));
  function.lines = lines_of(code);
  if (has_docstring && function.lines > 1) --function.lines;
  // A long signature over a short body is no copy worth reporting.
  const bool has_short_body = body_code.size() < fewest_shaped_tokens &&
                              lines_of(body_code) < fewest_lines_of_a_sparse_body;
  if (function.lines < fewest_shaped_lines || has_short_body || ts_node_has_error(body)) return;

  const std::uint32_t own_name = hash_of_name(function.bare_name());
  function.shape = shape_of(code, own_name, has_docstring ? body_code.data() : nullptr);
  if (function.lines < fewest_lines_with_blocks) return;
  const std::vector<std::uint32_t> bounds = statement_bounds(body);
  for (std::size_t i = 0;
       bounds.size() > fewest_statements_with_blocks && i + statements_in_a_block < bounds.size();
       ++i) {
    const auto block = tokens.between(bounds[i], bounds[i + statements_in_a_block]);
    if (block.size() >= fewest_shaped_tokens) function.blocks.push_back(shape_of(block, own_name));
  }
}

int coupling_of(std::span<const Token> code, const HashSet<std::uint32_t>& outside_names,
                std::uint32_t own_name) {
  HashSet<std::uint32_t> used;
  for (const Token& token : code) {
    const bool is_member = &token != code.data() && (&token - 1)->kind == TokenKind::member_access;
    if (token.is_name() && !is_member && token.value != own_name &&
        outside_names.contains(token.value))
      used.insert(token.value);
  }
  return static_cast<int>(used.size());
}

int cohesion_of(std::span<const Method> methods) {
  boost::disjoint_sets_with_storage<> groups{methods.size()};
  HashMap<std::uint32_t, std::size_t> first_user;
  for (std::size_t i = 0; i < methods.size(); ++i) first_user.emplace(methods[i].name, i);
  std::vector<std::size_t> members;
  for (std::size_t i = 0; i < methods.size(); ++i) {
    const auto code = methods[i].code;
    for (std::size_t at = 2; at < code.size(); ++at) {
      if (!code[at].is_name() || code[at - 1].kind != TokenKind::member_access ||
          !is_self(code[at - 2]))
        continue;
      groups.union_set(i, first_user.try_emplace(code[at].value, i).first->second);
      members.push_back(i);
    }
  }
  HashSet<std::size_t> distinct;
  for (const std::size_t method : members) distinct.insert(groups.find_set(method));
  return static_cast<int>(distinct.size());
}

std::vector<QualifiedName> qualified_names_in(std::span<const Token> code, std::string_view text) {
  const auto spelling = [&](const Token& token) {
    return std::string{text.substr(token.start, token.end - token.start)};
  };
  HashSet<std::uint32_t> used_otherwise;
  std::vector<const Token*> qualifiers;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (!code[at].is_name() || (at > 0 && code[at - 1].kind == TokenKind::member_access)) continue;
    if (at + 2 < code.size() && code[at + 1].kind == TokenKind::member_access &&
        code[at + 2].is_name()) {
      qualifiers.push_back(&code[at]);
    } else {
      used_otherwise.insert(code[at].value);
    }
  }
  std::vector<QualifiedName> names;
  HashSet<std::pair<std::uint32_t, std::uint32_t>> seen;
  for (const Token* qualifier : qualifiers) {
    if (used_otherwise.contains(qualifier->value) ||
        !seen.emplace(qualifier->value, qualifier[2].value).second)
      continue;
    names.push_back({spelling(*qualifier), spelling(qualifier[2]), qualifier->row + 1});
  }
  return names;
}

}  // namespace dibs::analysis
