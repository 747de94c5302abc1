#include "messages/tools/decode.hpp"

#include <algorithm>
#include <charconv>

namespace dibs::tools {

std::optional<json::value> Decoder::held_json(const json::value& in, std::string_view openers) {
  if (!in.is_string()) return std::nullopt;
  const std::string_view text = trim(in.get_string());
  if (text.empty() || openers.find(text.front()) == std::string_view::npos) return std::nullopt;
  json::error_code error;
  json::value held = parse_json(text, error, {});
  return error ? std::nullopt : std::optional{std::move(held)};
}

bool Decoder::is_broken_json(const json::value& in) {
  // Paths start with brackets too (`[id]/page.tsx`, `{a,b}.ts`), but not with a quote next.
  if (!in.is_string()) return false;
  const std::string_view text = trim(in.get_string());
  const auto first = text.find_first_not_of("[{ \t\r\n");
  return first != 0 && first != std::string_view::npos &&
         (text[first] == '"' || text[first] == '\'');
}

std::optional<json::value> Decoder::minutes_in(const json::value& in) {
  // Less a final "s".
  static constexpr std::array<std::pair<std::string_view, double>, 11> units{
      {{"d", 1440},
       {"day", 1440},
       {"h", 60},
       {"hr", 60},
       {"hour", 60},
       {"m", 1},
       {"min", 1},
       {"minute", 1},
       {"", 1.0 / 60},
       {"sec", 1.0 / 60},
       {"second", 1.0 / 60}}};
  if (!in.is_string()) return std::nullopt;
  const std::string folded = fold(in.get_string());
  std::optional<double> minutes;
  for (std::string_view rest = trim(folded); !rest.empty();) {
    double amount = 0;
    const auto [end, error] =
        std::from_chars(rest.begin(), rest.end(), amount, std::chars_format::fixed);
    rest = trim({end, rest.end()});
    std::string_view word = rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    rest = trim(rest.substr(word.size()));
    if (error != std::errc{} || word.empty() || word == "ms") return std::nullopt;
    if (word.ends_with('s')) word.remove_suffix(1);
    const auto* unit =
        std::ranges::find(units, word, [](const auto& known) { return known.first; });
    if (unit == units.end()) return std::nullopt;
    minutes = minutes.value_or(0) + amount * unit->second;
  }
  return minutes ? std::optional<json::value>{*minutes} : std::nullopt;
}

void Decoder::ignore(std::string_view key, std::string_view harmless, const Place& place) {
  if (!key.empty() &&
      fmt::format(" {} ", harmless).find(fmt::format(" {} ", key)) != std::string::npos)
    return;
  if (key == "explanation" || warnings.size() == limits::inner_list_items) return;
  const std::string_view name = key.empty() ? "\"\"" : shorten(key, limits::name_bytes);
  warnings.push_back("Ignored the unknown argument " + place.field(name).text() + '.');
}

Problem Decoder::read_scalar(const json::value& in, bool& out, const Place& place) {
  const std::string word = in.is_string() ? fold(trim(in.get_string())) : "";
  if (!in.is_bool() && word != "true" && word != "false") {
    return bad_argument(place.text(), "must be true or false.");
  }
  out = in.is_bool() ? in.get_bool() : word == "true";
  return {};
}

Problem Decoder::read_scalar(const json::value& in, double& out, const Place& place) {
  if (const auto held = held_json(in, "-0123456789")) return read_scalar(*held, out, place);
  if (!in.is_number()) return bad_argument(place.text(), "must be a number.");
  out = in.to_number<double>();
  return {};
}

Problem Decoder::read_scalar(const json::value& in, int& out, const Place& place) {
  double number = 0;
  if (read_scalar(in, number, place) || number != std::trunc(number)) {
    return bad_argument(place.text(), "must be a whole number.");
  }
  // Every whole-number field has narrower bounds, which then name the allowed range.
  using Range = std::numeric_limits<int>;
  out = static_cast<int>(std::clamp<double>(number, Range::min(), Range::max()));
  return {};
}

Problem Decoder::read_scalar(const json::value& in, std::string& out, const Place& place) {
  if (in.is_string()) {
    out = in.get_string();
  } else if (in.is_double()) {
    out = fmt::to_string(in.get_double());
  } else if (in.is_number()) {
    out = json::serialize(in);
  } else {
    return bad_argument(place.text(), "must be a string.");
  }
  return {};
}

Problem Decoder::read_id(const json::value& in, std::string& out, const Place& place) {
  if (auto problem = read_scalar(in, out, place)) return problem;
  if (out.size() <= limits::name_bytes) return {};
  return past_limit(place, limits::name_bytes, "bytes");
}

Problem Decoder::read_scalar(const json::value& in, Instant& out, const Place& place) {
  const auto time = in.is_string() ? parse_time(in.get_string()) : std::nullopt;
  if (!time) {
    return bad_argument(place.text(),
                        "must be a date (2030-01-31), or a time with its UTC offset "
                        "(2030-01-31T09:00:00Z, 2030-01-31T10:00:00+01:00).");
  }
  out = *time;
  return {};
}

}  // namespace dibs::tools
