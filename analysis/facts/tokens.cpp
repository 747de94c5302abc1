#include <xxhash.h>

#include "analysis/facts/syntax.hpp"
#include "rules/hash_map.hpp"

namespace dibs::analysis {
namespace {

/// The query engine slows with depth, and no code that people write comes near this.
constexpr std::size_t deepest = 1000;

/// What a grammar's symbol is, told from its name: the makers' grammars share their conventions.
struct Symbol {
  TokenKind kind = TokenKind::other;
  bool is_block = false;
  /// It must line up with the statement that it continues.
  bool is_clause = false;
  bool is_continuation = false;
};

TokenKind kind_of(std::string_view name, bool is_named, const Language& language) {
  static const HashSet<std::string_view> branches{"if",     "elif", "for", "while", "case", "catch",
                                                  "except", "&&",   "||",  "and",   "or",   "?"};
  static const HashSet<std::string_view> constants{
      "integer", "float", "number", "true", "false",           "none",     "null",
      "nil",     "\"",    "'",      "`",    "escape_sequence", "character"};
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (is_named && has("comment")) return TokenKind::comment;
  if (name == "type_identifier") return TokenKind::type_name;
  if (has("identifier") || name == "self" || name == "this") return TokenKind::name;
  if (constants.contains(name) || (is_named && (has("string") || has("literal") || has("regex"))))
    return TokenKind::literal;
  if (branches.contains(name) || (name == "=>" && language.name == LanguageName::rust))
    return TokenKind::branch;
  if (name == "(") return TokenKind::open_call;
  return name == "." || name == "->" || name == "?." ? TokenKind::member_access : TokenKind::other;
}

const std::vector<Symbol>& symbols_of(const Language& language) {
  static const auto tables = [] {
    std::vector<std::vector<Symbol>> all;
    for (const Language& each : all_languages()) {
      auto& table = all.emplace_back(ts_language_symbol_count(each.grammar()));
      for (std::size_t id = 0; id < table.size(); ++id) {
        const std::string_view name = ts_language_symbol_name(each.grammar(), id);
        const bool is_named = ts_language_symbol_type(each.grammar(), id) == TSSymbolTypeRegular;
        const bool is_indented = each.has_significant_indentation;
        table[id] = {kind_of(name, is_named, each),
                     is_indented && (name == "block" || name == "module"),
                     is_indented && (name == "elif_clause" || name == "else_clause" ||
                                     name == "except_clause" || name == "finally_clause"),
                     name == "line_continuation"};
      }
    }
    return all;
  }();
  return tables[&language - all_languages().data()];
}

class TokenReader {
 public:
  TokenReader(const Language& language, std::string_view text)
      : symbols_(symbols_of(language)),
        text_(text),
        has_significant_lines_(language.has_significant_indentation) {}

  Tokens read(TSNode root) && {
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    tokens_.all.reserve(text_.size() / 8);
    has_errors_ = ts_node_has_error(root);
    for (bool goes_on = true; goes_on && !tokens_.is_too_deep;) {
      const TSNode node = ts_tree_cursor_current_node(&cursor);
      const TSSymbol id = ts_node_symbol(node);
      const Symbol symbol = id < symbols_.size() ? symbols_[id] : Symbol{};
      if (has_errors_ && (id >= symbols_.size() || ts_node_is_missing(node))) note_error(node);
      if (symbol.kind != TokenKind::comment && !symbol.is_continuation) {
        check_indentation(node, symbol);
        if (ts_node_child_count(node) > 0 && ts_tree_cursor_goto_first_child(&cursor)) {
          ancestors_.push_back({symbol.is_block, ts_node_start_point(node).column});
          tokens_.is_too_deep = ancestors_.size() > deepest;
          continue;
        }
        add_token(node, id, symbol.kind);
      }
      while (goes_on && !ts_tree_cursor_goto_next_sibling(&cursor)) {
        goes_on = ts_tree_cursor_goto_parent(&cursor);
        if (goes_on) leave(ts_tree_cursor_current_node(&cursor));
      }
    }
    ts_tree_cursor_delete(&cursor);
    if (has_errors_ && tokens_.error_line == 0) tokens_.error_line = 1;
    return std::move(tokens_);
  }

 private:
  struct Ancestor {
    bool is_block;
    std::uint32_t column;
    std::optional<std::uint32_t> statement_column;
  };

  void note_error(TSNode node) {
    if (tokens_.error_line == 0) tokens_.error_line = ts_node_start_point(node).row + 1;
  }

  /// The grammar accepts statements that do not line up, and blocks without any.
  void check_indentation(TSNode node, const Symbol& symbol) {
    if (ancestors_.empty()) return;
    if (symbol.is_block && ts_node_child_count(node) == 0) note_error(node);
    Ancestor& parent = ancestors_.back();
    if (!parent.is_block && !symbol.is_clause) return;
    const std::uint32_t column = ts_node_start_point(node).column;
    const std::string_view indent = text_.substr(ts_node_start_byte(node) - column, column);
    const bool starts_line = indent.find_first_not_of(" \t") == std::string_view::npos;
    if (!parent.statement_column) parent.statement_column = ancestors_.size() == 1 ? 0 : column;
    if (starts_line && column != (symbol.is_clause ? parent.column : *parent.statement_column))
      note_error(node);
  }

  /// The grammar also lets a line that ends in an operator run into the next.
  void check_line_break(TSNode node, std::string_view spelling) {
    static const HashSet<std::string_view> operators{"=",  "+=", "-=",  "+",  "-",   "/", "%",
                                                     "|",  "&",  ".",   "==", "!=",  "<", ">",
                                                     "<=", ">=", "and", "or", "not", "in"};
    const auto& all = tokens_.all;
    if (open_brackets_ == 0 && !all.empty() && all.back().kind != TokenKind::literal &&
        ts_node_start_point(node).row > all.back().row) {
      const Token& last = all.back();
      const std::string_view gap = text_.substr(last.end, ts_node_start_byte(node) - last.end);
      if (gap.find('\\') == std::string_view::npos &&
          operators.contains(text_.substr(last.start, last.end - last.start)) &&
          tokens_.error_line == 0)
        tokens_.error_line = last.row + 1;
    }
    if (spelling == "(" || spelling == "[" || spelling == "{") ++open_brackets_;
    if (spelling == ")" || spelling == "]" || spelling == "}") --open_brackets_;
  }

  void leave(TSNode node) {
    const Ancestor left = ancestors_.back();
    ancestors_.pop_back();
    const bool is_empty_block = left.is_block && !left.statement_column && !ancestors_.empty();
    if (is_empty_block) note_error(node);
  }

  void add_token(TSNode node, TSSymbol id, TokenKind kind) {
    auto& all = tokens_.all;
    const std::uint32_t start = ts_node_start_byte(node);
    const std::uint32_t end = ts_node_end_byte(node);
    if (has_significant_lines_)
      check_line_break(node, kind == TokenKind::literal ? "" : text_.substr(start, end - start));
    if (kind == TokenKind::literal && !all.empty() && all.back().kind == kind) {
      if (text_.substr(all.back().end, start - all.back().end).find('\n') != std::string_view::npos)
        ++all.back().more_lines;
      all.back().end = end;
      return;
    }
    Token& token = all.emplace_back(Token{start, end, ts_node_start_point(node).row, id, kind});
    if (token.is_name()) token.value = hash_of_name(text_.substr(start, end - start));
  }

  const std::vector<Symbol>& symbols_;
  std::string_view text_;
  bool has_significant_lines_;
  int open_brackets_ = 0;
  Tokens tokens_;
  std::vector<Ancestor> ancestors_;
  bool has_errors_ = false;
};

}  // namespace

std::uint32_t hash_of_name(std::string_view name) {
  return static_cast<std::uint32_t>(XXH3_64bits(name.data(), name.size()));
}

std::span<const Token> Tokens::between(std::uint32_t start, std::uint32_t end) const {
  return {std::ranges::lower_bound(all, start, {}, &Token::start),
          std::ranges::lower_bound(all, end, {}, &Token::start)};
}

Tokens read_tokens(const Language& language, TSNode root, std::string_view text) {
  return TokenReader{language, text}.read(root);
}

}  // namespace dibs::analysis
