#pragma once

/// Sets up the server's process. Call these before any thread starts.
namespace dibs::server {

/// Drops what the starter's environment would wrongly pass on, and takes what a server needs.
void prepare_process();

/// Goes on in a child that outlives its starter and that starter's terminal.
void leave_starter();

}  // namespace dibs::server
