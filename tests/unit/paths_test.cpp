#include <fnmatch.h>

#include <bitset>
#include <random>
#include <span>

#include "rules/paths/path_index.hpp"
#include "rules/paths/pattern.hpp"
#include "rules/paths/sections.hpp"
#include "rules/paths/spelling.hpp"
#include "tests/support/test_engine.hpp"

namespace dibs::rules {
namespace {

using Strings = std::vector<std::string>;

bool overlap(const std::string& left, const std::string& right) {
  for (const std::string& a : keys_of(*tidy_path(left))) {
    for (const std::string& b : keys_of(*tidy_path(right))) {
      if (keys_overlap(a, b)) return true;
    }
  }
  return false;
}

/// Every sequence of one to `longest` of the parts.
Strings sequences(const Strings& parts, int longest, const std::string& separator) {
  Strings all = parts;
  for (std::size_t next = 0, end = all.size(); --longest > 0; end = all.size()) {
    for (; next < end; ++next) {
      for (const std::string& part : parts)
        all.push_back(std::string{all[next]}.append(separator).append(part));
    }
  }
  return all;
}

bool matches(std::span<const std::string_view> pattern, std::span<const std::string_view> path) {
  if (pattern.empty()) return path.empty();
  if (pattern[0] == "**") {
    return matches(pattern.subspan(1), path) ||
           (!path.empty() && matches(pattern, path.subspan(1)));
  }
  return !path.empty() &&
         ::fnmatch(std::string{pattern[0]}.c_str(), std::string{path[0]}.c_str(), 0) == 0 &&
         matches(pattern.subspan(1), path.subspan(1));
}

/// Compares `keys_overlap` for every two patterns with a search for a path that both match.
void check_against_witnesses(const Strings& patterns, const Strings& paths) {
  std::vector<std::pair<std::string, std::bitset<512>>> matched;
  for (const std::string& pattern : patterns) {
    if (!has_wildcard(pattern)) continue;
    auto& witnesses = matched.emplace_back(pattern, 0).second;
    const Segments own = split_segments(pattern);
    for (std::size_t i = 0; i < paths.size(); ++i) {
      const Segments path = split_segments(paths[i]);
      witnesses.set(i, matches({own.data(), own.size()}, {path.data(), path.size()}));
    }
  }
  Strings wrong;
  for (const auto& [left, left_paths] : matched) {
    for (const auto& [right, right_paths] : matched) {
      if (keys_overlap(left, right) != (left_paths & right_paths).any())
        wrong.push_back(std::string{left}.append(" ~ ").append(right));
    }
  }
  CAPTURE(wrong);
  CHECK(wrong.empty());
}

TEST_CASE("patterns overlap exactly when some path matches both") {
  check_against_witnesses(sequences({"a", "b", "*", "?"}, 4, ""), sequences({"a", "b"}, 8, ""));
  check_against_witnesses(sequences({"a", "b", "*", "**"}, 4, "/"), sequences({"a", "b"}, 8, "/"));
}

TEST_CASE("paths overlap as people expect") {
  const auto [left, right, expected] = GENERATE(table<std::string, std::string, bool>({
      {"src", "src/a.ts", true},
      {"src", "src/*.ts", true},
      {"src", "src2/a.ts", false},
      {"a.ts", "**/*.md", false},
      {"src/", "src", true},
      {"src/", "**/*.md", true},
      {"src/*", "src/a/b.ts", false},
      {"*", ".env", true},
      {"app/[id]/p.tsx", "app/i/p.tsx", false},
      {"{a}.ts", "a.ts", false},
      {"{a,{b,c}}.ts", "c.ts", true},
      {"{src/a,lib}/../x", "src/x", true},
      {"{src,lib}", "lib/a.ts", true},
      {"caf\u00e9.ts", "CAFE\u0301.ts", true},
      {"caf?.ts", "cafe\u0301.ts", true},
      {"caf??.ts", "caf\u00e9.ts", false},
  }));
  CAPTURE(left, right);
  CHECK(overlap(left, right) == expected);
  CHECK(overlap(right, left) == expected);
}

TEST_CASE("a path has one tidy spelling") {
  for (const char* spelled : {"/src/app.ts", "./src//app.ts", "src\\app.ts", "lib/../src/app.ts"}) {
    CHECK(*tidy_path(spelled) == "src/app.ts");
  }
  for (const char* spelled : {".", "/", "./", "src/..", "**/"}) CHECK(*tidy_path(spelled) == "**");
  for (const char* spelled : {"src/", "src/.", "src/a/.."}) CHECK(*tidy_path(spelled) == "src/");
  for (const char* spelled : {"..", "/../a", "a/../../b", "{..,a}/b"}) {
    CHECK(tidy_path(spelled).refusal().code == Code::invalid_argument);
  }
}

TEST_CASE("wildcards and expansions are allowed up to their limits") {
  CHECK(tidy_path(std::string(64, '?')));
  CHECK(tidy_path(std::string(65, '?')).refusal().code == Code::limit);
  const std::string groups = "{a,b}{a,b}{a,b}{a,b}{a,b,{c,d}}{a,b,c,d}";
  CHECK(keys_of(*tidy_path(groups)).size() == 256);
  CHECK(tidy_path("{" + groups + ",x}").refusal().code == Code::limit);
}

TEST_CASE("the index finds what a scan finds") {
  Strings keys = sequences({"a", "ab", "*", "a?", "**"}, 3, "/");
  // So that the keys end above, at and below the trie's deepest level.
  for (int depth = GENERATE(0, 22); depth > 0; --depth) {
    for (std::string& key : keys) key.insert(0, "d/");
  }
  std::mt19937 random{GENERATE(1U, 2U, 3U)};
  PathIndex index;
  std::map<std::string, const LivePath*> live;
  for (int step = 0; step < 400; ++step) {
    const std::string& key = keys[random() % keys.size()];
    if (const auto held = live.extract(key)) {
      index.erase(*held.mapped());
    } else {
      live[key] = &index.insert(key);
    }
    const std::string& asked = keys[random() % keys.size()];
    std::vector<const LivePath*> found;
    index.find_overlapping(asked, found);
    std::vector<const LivePath*> expected;
    for (const auto& [other, path] : live) {
      if (keys_overlap(asked, other)) expected.push_back(path);
    }
    REQUIRE(std::ranges::is_permutation(found, expected));
  }
}

TEST_CASE("sections meet by line or by name") {
  const auto [left, right, expected] = GENERATE(table<std::string, std::string, bool>({
      {"L1-10", "L11-20", false},
      {"L1-10", "10-12", true},
      {"L7", "l1-L7", true},
      {"40-10", "L20", true},
      {"L1-10", "render", true},
      {"render", "handleClick", false},
      {"render", "Button.render", true},
      {"button", "Button::Render()", true},
      {"Button#render", "Icon.render", false},
      {"a.c", "a.b.c", false},
      {"rend", "render", false},
      {"Lines 10-40", "20:30", true},
      {"L10\u201340", "L41-50", false},
      {"L10-", "L900", true},
      {"L3,L70", "L70", true},
      {"*", "render", true},
      {"utf8", "base64", false},
  }));
  CAPTURE(left, right);
  CHECK(Sections{Strings{left}}.meets(Sections{Strings{right}}) == expected);
  CHECK(Sections{Strings{right}}.meets(Sections{Strings{left}}) == expected);
}

}  // namespace
}  // namespace dibs::rules
