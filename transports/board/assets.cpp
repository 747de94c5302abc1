#include "transports/board/assets.hpp"

#include "rules/hash_map.hpp"

namespace dibs::board {
namespace {

std::string_view content_type_of(std::string_view path) {
  if (path.ends_with(".html")) return "text/html; charset=utf-8";
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  return path.ends_with(".svg") ? "image/svg+xml" : "text/javascript; charset=utf-8";
}

StringMap<Asset> all_assets() {
  const std::initializer_list<std::pair<std::string_view, std::string_view>> files{
#include "transports/board/files.inc"
  };
  StringMap<Asset> assets;
  for (const auto& [path, content] : files)
    assets[path == "/index.html" ? "/" : std::string{path}] = {content, content_type_of(path)};
  return assets;
}

}  // namespace

const std::string_view asset_headers =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src "
    "'self'; connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "Cache-Control: no-cache\r\n";

const Asset* find_asset(std::string_view path) {
  static const StringMap<Asset> assets = all_assets();
  return find_in(assets, path);
}

}  // namespace dibs::board
