#pragma once

#include <tree_sitter/api.h>

#include <functional>

#include "analysis/facts/language.hpp"

/// tree-sitter, with what its C library leaves out.
namespace dibs::analysis {

using Tree = std::unique_ptr<TSTree, decltype(&ts_tree_delete)>;

/// Null if it takes too long. Each thread has a parser of its own.
Tree parse(const Language& language, std::string_view text);

enum class TokenKind : std::uint8_t {
  other,
  name,
  type_name,
  literal,
  branch,
  open_call,
  member_access,
  comment
};

/// A leaf of the tree. Comments are left out, and the pieces of one string are one literal.
struct Token {
  std::uint32_t start;
  std::uint32_t end;
  std::uint32_t row;
  /// `hash_of_name` for a name, else the grammar's symbol.
  std::uint32_t value;
  TokenKind kind;
  /// Adjacent literals are one token. This many of them start a further line.
  std::uint16_t more_lines = 0;

  [[nodiscard]] bool is_name() const {
    return kind == TokenKind::name || kind == TokenKind::type_name;
  }
};

struct Tokens {
  std::vector<Token> all;
  /// Of the first syntax error; zero if there is none.
  std::uint32_t error_line = 0;
  bool is_too_deep = false;

  /// Those that start within these bytes.
  [[nodiscard]] std::span<const Token> between(std::uint32_t start, std::uint32_t end) const;
};

Tokens read_tokens(const Language& language, TSNode root, std::string_view text);

struct Capture {
  std::string_view name;
  TSNode node;
};

std::string_view text_of(TSNode node, std::string_view source);

/// Visits the captures of each match whose predicates hold. These are `#eq?`, `#contains?` and
/// `#not-starts?`, each with a capture and one or more strings, of which any may fit.
void run_query(const Language& language, TSNode root, std::string_view text,
               const std::function<void(std::span<const Capture>)>& visit);

}  // namespace dibs::analysis
