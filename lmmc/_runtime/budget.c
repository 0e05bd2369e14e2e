#include "budget.h"

#include "thread_slot.h"

THREAD_SLOT(budget_slot, NULL)

int64_t thread_budget(void) { return (intptr_t)pthread_getspecific(budget_slot); }

bool set_thread_budget(int64_t bytes) {
    return !pthread_setspecific(budget_slot, (void *)(intptr_t)bytes);
}
