#include "actors/readers/readers.hpp"

#include "actors/readers/board.hpp"
#include "actors/readers/lists.hpp"
#include "analysis/crypto/crypto.hpp"
#include "messages/page.hpp"
#include "persistence/upkeep.hpp"
#include "rules/environment/status.hpp"

namespace dibs::actors {
namespace {

Reply page_of_receipts(const ListReceipts& call, const std::filesystem::path& store,
                       EnginePort& engine) {
  const ReceiptId first = call.cursor ? ReceiptId::parse(*call.cursor) : ReceiptId{1};
  if (!first) return bad_cursor();
  ReceiptPage page{.public_key = analysis::SigningKey{store}.public_key()};
  PageFiller filler{page.receipts, call.limit};
  return engine.read([&](persistence::History& history) {
    history.changes().receipts(first, [&](ReceiptIssued receipt) {
      filler.is_full() ? void(page.next_cursor = receipt.reference.receipt_id.text())
                       : filler.add(std::move(receipt.text));
      return !page.next_cursor;
    });
    return page;
  });
}

/// Blocks.
Reply answer_at_length(const rules::Request& request, Core& core) {
  EnginePort engine{core, request.caller};
  const std::filesystem::path& store = core.store_directory();
  if (const auto* list = std::get_if<ListReceipts>(&request.command))
    return page_of_receipts(*list, store, engine);
  if (const auto* backup = std::get_if<BackUp>(&request.command))
    return rules::as_reply(persistence::back_up(core.store().database(), store, backup->directory));
  if (std::holds_alternative<CheckStore>(request.command))
    return persistence::check_store(core.store().database(), store, request.caller.progress);
  return answer_board(request.command, core, engine);
}

}  // namespace

bool Readers::handles(const Command& command) {
  if (const auto* status = std::get_if<GetStatus>(&command)) return !status->environment_id;
  return is_list(command) || is_for_board(command) ||
         std::holds_alternative<ListReceipts>(command) || std::holds_alternative<BackUp>(command) ||
         std::holds_alternative<CheckStore>(command);
}

void Readers::submit(const rules::RequestRef& request) {
  if (is_list(request->command)) return list(request);
  if (std::holds_alternative<GetStatus>(request->command))
    return gather_status(
        [this, request](Reply&& all) { core_.finish(*request, {std::move(all)}); });
  pool_.post([this, request] {
    core_.attempt(*request, [&] { core_.finish(*request, {answer_at_length(*request, core_)}); });
  });
}

void Readers::list(const rules::RequestRef& request) {
  if (!has_caught_up_) {
    // An environment answers only after it has caught up, so any question to all will do.
    return gather_status([this, request](Reply&& /*status*/) {
      has_caught_up_ = true;
      list(request);
    });
  }
  core_.store().read(
      [&core = core_, request](persistence::History& history) {
        core.finish(*request,
                    answer_list(*request, history, core.commons().roster, core.clock().now()));
      },
      [&core = core_, request] { core.fail(*request); });
}

void Readers::gather_status(std::function<void(Reply&&)> done) {
  struct Gathered {
    std::function<void(Reply&&)> done;
    std::size_t missing = 0;
    Reply reply = Status{};
    std::mutex mutex;
  };
  const std::vector<std::string> names = core_.environment_names();
  const auto gathered = std::make_shared<Gathered>();
  gathered->done = std::move(done);
  gathered->missing = names.size();
  const auto add_part = [gathered](Outcome&& part) {
    std::unique_lock lock{gathered->mutex};
    auto* all = std::get_if<Status>(&gathered->reply);
    if (auto* status = std::get_if<Status>(&part.reply); status != nullptr && all != nullptr) {
      rules::merge(*all, std::move(*status));
    } else if (all != nullptr) {
      gathered->reply = std::move(part.reply);
    }
    if (--gathered->missing > 0) return;
    lock.unlock();
    gathered->done(std::move(gathered->reply));
  };
  for (const std::string& name : names)
    core_.submit_inner(std::make_shared<rules::Request>(GetStatus{name}, Caller{}, add_part));
}

}  // namespace dibs::actors
