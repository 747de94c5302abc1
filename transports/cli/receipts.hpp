#pragma once

#include <string>

#include "analysis/git/repository.hpp"

/// `dibs receipt` and `dibs audit`. Each returns its exit status, or throws with a message for the
/// user.
namespace dibs::cli {

int show_receipt(const analysis::Location& location, const std::string& id, bool as_json);
int export_receipts(const analysis::Location& location);
int print_public_key(const analysis::Location& location);

/// An empty `key` accepts any one signer.
int verify_receipts(const std::string& file, const std::string& key);

/// With an empty `file`, the receipts are the store's.
int audit(const analysis::Location& location, const std::string& range, const std::string& file,
          const std::string& key);

}  // namespace dibs::cli
