#pragma once

#include <coroutine>
#include <span>

#include "rules/paths/path_index.hpp"
#include "rules/paths/path_queue.hpp"

namespace dibs::rules {

struct PathInquiry {
  PathHandle path{};
  PathQuestion question;
  PathAnswer answer;
};

/// Where an environment's path queues live: in the engine, one actor for each that is shared. A
/// path answers a question only after it has taken every change that it was told before.
class PathHost {
 public:
  virtual ~PathHost() = default;

  virtual PathHandle open_path(const PathChange& first) = 0;
  virtual void tell(PathHandle path, PathChange change) = 0;
  /// Ends the path with whatever it still holds.
  virtual void close_path(PathHandle path) = 0;
  /// Fills in every answer. If that has to wait it returns true, and resumes `asker` later.
  virtual bool ask(std::span<PathInquiry> inquiries, std::coroutine_handle<> asker) = 0;
};

/// Awaits the answers to one round of questions.
class PathAnswers {
 public:
  PathAnswers(PathHost& host, std::span<PathInquiry> inquiries)
      : host_(host), inquiries_(inquiries) {}

  [[nodiscard]] bool await_ready() const { return inquiries_.empty(); }
  bool await_suspend(std::coroutine_handle<> asker) { return host_.ask(inquiries_, asker); }
  void await_resume() {}

 private:
  PathHost& host_;
  std::span<PathInquiry> inquiries_;
};

}  // namespace dibs::rules
