#pragma once

#include <chrono>
#include <cstddef>

/// Every stated limit. docs/calls.md lists them for users.
namespace dibs::limits {

inline constexpr std::size_t kibibyte = 1024;

inline constexpr std::size_t request_bytes = 8 * kibibyte * kibibyte;
inline constexpr std::size_t json_depth = 64;

inline constexpr std::size_t name_bytes = 256;
inline constexpr std::size_t note_bytes = 64 * kibibyte;

inline constexpr std::size_t entries = 10'000;
inline constexpr std::size_t sections = 256;
inline constexpr std::size_t path_bytes = 4096;
inline constexpr std::size_t wildcards = 64;
inline constexpr std::size_t expansions = 256;
/// All entries of one intent together, once their braces are expanded.
inline constexpr std::size_t expanded_paths = 65'536;
inline constexpr std::size_t expanded_bytes = request_bytes;
/// Of those, the ones with a wildcard, each of which must be compared with the others' one by one.
inline constexpr std::size_t patterns = 1000;

inline constexpr std::size_t tasks = 250'000;
inline constexpr std::size_t dependencies = 10'000;

/// A larger source file gets the scope check alone.
inline constexpr std::size_t parsed_bytes = kibibyte * kibibyte;
/// The lines of a larger file are not counted.
inline constexpr std::size_t compared_bytes = 8 * parsed_bytes;

inline constexpr double wait_seconds = 50;
/// A hundred years: keeps every deadline within what a clock can hold.
inline constexpr double minutes = 100.0 * 365 * 24 * 60;

inline constexpr int default_page_items = 50;
inline constexpr int page_items = 500;
inline constexpr std::size_t page_bytes = 24 * kibibyte;
inline constexpr std::size_t inner_list_items = 50;
inline constexpr std::size_t overlaps_listed = 20;

inline constexpr std::chrono::minutes retry_window{10};

}  // namespace dibs::limits
