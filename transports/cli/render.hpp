#pragma once

#include <boost/json.hpp>

#include <string>

namespace dibs::cli {

/// Any reply, for people: its values line by line, then a table for each list of objects.
std::string render(const boost::json::object& reply);

/// One member on one line, cut short if it is long. Empty if there is none.
std::string cell_of(const boost::json::value& object, std::string_view key);

}  // namespace dibs::cli
