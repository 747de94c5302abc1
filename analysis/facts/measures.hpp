#pragma once

#include "analysis/facts/syntax.hpp"
#include "rules/hash_map.hpp"

/// Fingerprints and metrics, from tokens alone, and so the same for every language.
namespace dibs::analysis {

/// Sets `lines`, `complexity`, `shape` and `blocks`. `code` runs from after its name to its end.
void measure_function(Definition& function, const Tokens& tokens, std::span<const Token> code,
                      TSNode body);

/// How many of `outside_names` a class uses.
int coupling_of(std::span<const Token> code, const HashSet<std::uint32_t>& outside_names,
                std::uint32_t own_name);

struct Method {
  std::uint32_t name;
  std::span<const Token> code;
};

/// LCOM4: the groups of methods that are joined by no member of `self` or `this`. Methods that use
/// none belong to no group.
int cohesion_of(std::span<const Method> methods);

/// The members that are read from names which are used for nothing else.
std::vector<QualifiedName> qualified_names_in(std::span<const Token> code, std::string_view text);

}  // namespace dibs::analysis
