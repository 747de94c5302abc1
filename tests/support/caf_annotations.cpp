// Debian's CAF has no instrumentation, so the thread sanitizer cannot see that its mailboxes and
// reference counts order things. These stand in front of the library's functions, and tell it.

#ifdef __SANITIZE_THREAD__

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#define ENQUEUE                                                                                    \
  "_ZN3caf15scheduled_actor7enqueueESt10unique_ptrINS_15mailbox_elementENS_6detail8disposerEEPNS_" \
  "14execution_unitE"
#define REACTIVATE "_ZN3caf15scheduled_actor10reactivateERNS_15mailbox_elementE"
#define DEREF "_ZNK3caf11ref_counted5derefEv"
#define RELEASE "_ZN3caf21intrusive_ptr_releaseEPNS_19actor_control_blockE"

void enqueue(void* actor, void** element, void* unit) asm(ENQUEUE);
int reactivate(void* actor, void* element) asm(REACTIVATE);
void deref(void* counted) asm(DEREF);
void release(void* actor) asm(RELEASE);

namespace {

template <class Function>
Function* original(Function& /*like*/, const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

void order_with_other_owners(void* counted) {
  __tsan_acquire(counted);
  __tsan_release(counted);
}

}  // namespace

void enqueue(void* actor, void** element, void* unit) {
  static auto* const next = original(enqueue, ENQUEUE);
  __tsan_release(*element);
  next(actor, element, unit);
}

int reactivate(void* actor, void* element) {
  static auto* const next = original(reactivate, REACTIVATE);
  __tsan_acquire(element);
  return next(actor, element);
}

void deref(void* counted) {
  static auto* const next = original(deref, DEREF);
  order_with_other_owners(counted);
  next(counted);
}

void release(void* actor) {
  static auto* const next = original(release, RELEASE);
  order_with_other_owners(actor);
  next(actor);
}

#endif
