#pragma once

#include <boost/json/value.hpp>

#include <string>

namespace dibs::cli {

/// The `status` tool's reply, for people.
std::string format_status(const boost::json::value& status);

}  // namespace dibs::cli
