// The one pipeline behind every language. A query speaks to it through these captures:
//
//   @function @class @scope    a definition, with @name, and for a function @body and maybe @owner
//   @import                    a statement; within it, from any pattern, @module @imported @local
//   @wildcard @child @default  within an import: takes every name; declares a module; "default"
//   @provides @provides.type   a name that others can import, if it is at the top level
//   @global                    the same, wherever it is
//   @package                   the file's package
//   @deferred @optional        imports in here load nothing; may fail
//   @hooks                     definitions in here may be used without being named
//   @test                      definitions in here are tests
//   @open @generates           the file's names cannot be listed; may be more than are listed

#include "analysis/facts/extract.hpp"

#include <xxhash.h>

#include <regex>

#include "analysis/facts/measures.hpp"
#include "messages/text.hpp"
#include "rules/sorted_set.hpp"

namespace dibs::analysis {
namespace {

struct Mark {
  std::string_view kind;
  std::uint32_t start;
  std::uint32_t end;
  TSNode node;
  std::optional<TSNode> name;
  std::optional<TSNode> body;
  std::optional<TSNode> owner;

  [[nodiscard]] bool is_region() const {
    return kind == "deferred" || kind == "optional" || kind == "hooks" || kind == "test";
  }
};

/// What holds at some place in the file, given all that encloses it.
struct Context {
  std::uint32_t end = UINT32_MAX;
  std::string prefix;
  /// Where the innermost definition's name is.
  std::uint32_t name_start = 0;
  int depth = 0;
  bool is_deferred = false;
  bool is_optional = false;
  bool has_hooks = false;
  bool is_test = false;
  std::optional<std::size_t> import;
  /// The class that this place is directly in.
  std::optional<std::size_t> type;
};

class Extractor {
 public:
  Extractor(const Language& language, std::string_view text, const Tokens& tokens)
      : language_(language), text_(text), tokens_(tokens), is_declaration_(tokens.all.size()) {}

  Facts extract(TSNode root) && {
    std::vector<Context> contexts(1);
    for (const Mark& mark : marks_in(root)) {
      while (contexts.back().end <= mark.start) contexts.pop_back();
      if (auto inner = take(mark, contexts.back())) contexts.push_back(std::move(*inner));
    }
    note_uses();
    std::erase_if(facts_.imports, [](const Import& import) { return import.module.empty(); });
    measure_types();
    return std::move(facts_);
  }

 private:
  struct Type {
    std::size_t definition;
    std::span<const Token> code;
    std::vector<Method> methods;
  };

  /// Each before all that it encloses.
  [[nodiscard]] std::vector<Mark> marks_in(TSNode root) const {
    std::vector<Mark> marks;
    run_query(language_, root, text_, [&](std::span<const Capture> captures) {
      const auto part = [&](std::string_view name) {
        const auto found = std::ranges::find(captures, name, &Capture::name);
        return found == captures.end() ? std::nullopt : std::optional{found->node};
      };
      for (const auto& [kind, node] : captures) {
        if (kind == "name" || kind == "body" || kind == "owner" || kind.starts_with('_')) continue;
        Mark& mark =
            marks.emplace_back(Mark{kind, ts_node_start_byte(node), ts_node_end_byte(node), node});
        if (kind == "function" || kind == "class" || kind == "scope")
          std::tie(mark.name, mark.body, mark.owner) =
              std::tuple{part("name"), part("body"), part("owner")};
      }
    });
    std::ranges::stable_sort(marks, {}, [](const Mark& mark) {
      return std::tuple{mark.start, ~mark.end, !mark.is_region(), mark.kind != "import"};
    });
    return marks;
  }

  /// Returns what holds inside the mark, if it encloses anything.
  std::optional<Context> take(const Mark& mark, const Context& outer) {
    if (!mark.is_region() && !mark.name && mark.kind != "import") {
      note(mark, outer);
      return std::nullopt;
    }
    Context inner = outer;
    inner.end = mark.end;
    inner.is_deferred |= mark.kind == "deferred" || mark.kind == "function";
    inner.is_optional |= mark.kind == "optional";
    inner.has_hooks |= mark.kind == "hooks";
    inner.is_test |= mark.kind == "test";
    if (mark.name) define(mark, *mark.name, inner);
    if (mark.kind == "import") {
      inner.import = facts_.imports.size();
      facts_.imports.push_back({.line = ts_node_start_point(mark.node).row + 1,
                                .is_at_load_time = !outer.is_deferred,
                                .is_optional = outer.is_optional,
                                .is_nested = outer.depth > 0});
    }
    return inner;
  }

  void note(const Mark& mark, const Context& context) {
    const std::string_view kind = mark.kind;
    std::string_view text = text_.substr(mark.start, mark.end - mark.start);
    if (text.size() > 1 && std::string_view{"\"'`"}.find(text[0]) != std::string_view::npos)
      text = text.substr(1, text.size() - 2);
    const bool is_top_level =
        context.depth == (context.depth > 0 && mark.start == context.name_start ? 1 : 0);
    if (kind == "global" || (is_top_level && kind == "provides"))
      facts_.provided.emplace_back(text);
    if (is_top_level && kind == "provides.type") facts_.provided_types.emplace_back(text);
    if (kind == "package") facts_.package = text;
    facts_.is_open |= kind == "open";
    facts_.may_generate_names |= kind == "generates";
    if (!context.import) return;

    Import& import = facts_.imports[*context.import];
    if (kind == "module") import.module = text;
    if (kind == "imported" || kind == "default")
      import.names.emplace_back(kind == "default" ? kind : text);
    import.is_wildcard |= kind == "wildcard";
    import.is_child |= kind == "child";
    if (kind == "local") {
      import.alias = text;
      locals_.emplace_back(*context.import, hash_of_name(text));
      outside_names_.insert(hash_of_name(text));
      set_declaration(mark.start);
    }
  }

  void set_declaration(std::uint32_t start) {
    for (const Token& token : tokens_.between(start, start + 1))
      is_declaration_[&token - tokens_.all.data()] = true;
  }

  void define(const Mark& mark, TSNode name_node, Context& context) {
    std::string name{text_of(name_node, text_)};
    for (std::size_t at = 0; (at = name.find("::", at)) != std::string::npos;)
      name.replace(at, 2, ".");
    if (mark.owner) context.prefix.append(text_of(*mark.owner, text_)).push_back('.');
    context.is_test |= mark.kind == "scope" && (name == "tests" || name == "test");
    context.name_start = ts_node_start_byte(name_node);
    ++context.depth;
    const std::string qualified = context.prefix + name;
    context.prefix = qualified + '.';
    const auto enclosing_type = std::exchange(context.type, std::nullopt);
    if (mark.kind == "scope") return;

    set_declaration(context.name_start);
    Definition& definition = facts_.definitions.emplace_back(
        Definition{qualified, ts_node_start_point(name_node).row + 1,
                   XXH3_64bits(text_.data() + mark.start, mark.end - mark.start), context.has_hooks,
                   context.is_test});
    const auto code = tokens_.between(ts_node_end_byte(name_node), mark.end);
    const std::uint32_t name_hash = hash_of_name(definition.bare_name());
    if (mark.body) {
      measure_function(definition, tokens_, code, *mark.body);
      const bool is_constructor = name == "__init__" || name == "constructor";
      if (is_constructor) definition.blocks.clear();
      if (enclosing_type && !is_constructor)
        types_[*enclosing_type].methods.push_back({name_hash, code});
    } else {
      context.type = types_.size();
      types_.push_back({facts_.definitions.size() - 1, code});
      outside_names_.insert(name_hash);
    }
  }

  void note_uses() {
    HashSet<std::uint32_t> used;
    HashSet<std::uint32_t> used_as_values;
    std::vector<Token> code;
    for (std::size_t i = 0; i < tokens_.all.size(); ++i) {
      const Token& token = tokens_.all[i];
      if (is_declaration_[i]) continue;
      if (token.is_name()) used.insert(token.value);
      if (language_.elides_unused_imports && token.kind == TokenKind::name)
        used_as_values.insert(token.value);
      if (language_.reads_qualified_names) code.push_back(token);
    }
    facts_.used_names.assign(used.begin(), used.end());
    std::ranges::sort(facts_.used_names);
    facts_.qualified_names = qualified_names_in(code, text_);
    if (!language_.elides_unused_imports) return;
    HashMap<std::size_t, bool> is_needed;
    for (const auto& [import, local] : locals_) is_needed[import] |= used_as_values.contains(local);
    for (const auto& [import, needed] : is_needed) facts_.imports[import].is_at_load_time &= needed;
  }

  void measure_types() {
    for (const Type& type : types_) {
      Definition& definition = facts_.definitions[type.definition];
      definition.coupling =
          coupling_of(type.code, outside_names_, hash_of_name(definition.bare_name()));
      definition.cohesion = cohesion_of(type.methods);
    }
  }

  const Language& language_;
  std::string_view text_;
  const Tokens& tokens_;
  /// The tokens that give a name rather than use one.
  std::vector<bool> is_declaration_;
  std::vector<std::pair<std::size_t, std::uint32_t>> locals_;
  HashSet<std::uint32_t> outside_names_;
  std::vector<Type> types_;
  Facts facts_;
};

std::string_view reason_to_skip(std::string_view text) {
  constexpr std::size_t header_bytes = 1024;
  constexpr std::size_t longest_mean_line = 500;
  if (text.find('\0') != std::string_view::npos) return "binary";
  if (!is_utf8(text)) return "not UTF-8";
  const std::string_view header = text.substr(0, header_bytes);
  for (const std::string_view marker : {"@generated", "DO NOT EDIT"}) {
    if (header.find(marker) != std::string_view::npos) return "generated";
  }
  const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1;
  return text.size() > 10 * header_bytes && text.size() / lines > longest_mean_line ? "generated"
                                                                                    : "";
}

/// Says whether the text held any of the grammar's gaps.
bool respell_gaps(const Language& language, std::string& text) {
  const std::string original = text;
  for (const GrammarGap& gap : language.gaps)
    text = std::regex_replace(text, std::regex{gap.pattern}, gap.replacement);
  return text != original;
}

}  // namespace

Facts extract_facts(const Language& language, std::string text) {
  text = plain_lines(std::move(text));
  if (const std::string_view reason = reason_to_skip(text); !reason.empty())
    return skipped_because(std::string{reason});
  if (!text.ends_with('\n')) text += '\n';
  Tree tree = parse(language, text);
  if (tree && ts_node_has_error(ts_tree_root_node(tree.get())) && respell_gaps(language, text))
    tree = parse(language, text);
  if (!tree) return skipped_because("too slow to parse");
  const TSNode root = ts_tree_root_node(tree.get());
  const Tokens tokens = read_tokens(language, root, text);
  if (tokens.is_too_deep) return skipped_because("nested too deeply");

  Facts facts = Extractor{language, text, tokens}.extract(root);
  facts.is_open |= tokens.error_line != 0;
  if (language.reports_syntax_errors) facts.error_line = tokens.error_line;
  if (language.refine != nullptr) language.refine(facts, text);
  make_set(facts.provided);
  make_set(facts.provided_types);
  return facts;
}

}  // namespace dibs::analysis
