#pragma once

#include <string>

/// This process, and what it was started with.
namespace dibs {

/// Without blanks around it; empty if it is not set.
std::string variable(const char* name);

/// Drops what the starter's environment would wrongly pass on, and takes what a server needs. Call
/// it, and the next, before any thread starts.
void prepare_process();

/// Goes on in a child that outlives its starter and that starter's terminal.
void leave_starter();

}  // namespace dibs
