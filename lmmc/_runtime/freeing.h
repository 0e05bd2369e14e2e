/* Freeing a chain of objects, each of which holds the next, on a bounded stack. */
#ifndef LMMC_FREEING_H
#define LMMC_FREEING_H

#include <stddef.h>

#include "thread_slot.h"

enum { DEEPEST_FREEING = 16 };

/* It lies in the frame of the thread's outermost call. */
typedef struct {
    int depth;
    void *waiting;
} freeing_t;

THREAD_SLOT(freeing_slot, NULL)

/* Calls `free_now(object)`. If that would nest too deeply, it is left to the innermost call that is
 * under way, and meanwhile the object waits in a list, through `link`, a field that it has done
 * with. Each source file has a list of its own, so it may use this for only one kind of object. */
static inline void free_shallowly(void *object, void **link, void (*free_now)(void *object)) {
    freeing_t outermost = {0, NULL}, *state = pthread_getspecific(freeing_slot);
    /* If this fails, a nested call takes itself for the outermost, and tries again. */
    if (state == NULL) pthread_setspecific(freeing_slot, state = &outermost);
    if (state->depth == DEEPEST_FREEING) {
        *link = state->waiting;
        state->waiting = object;
        return;
    }
    ptrdiff_t link_offset = (char *)link - (char *)object;
    state->depth++;
    free_now(object);
    while ((object = state->waiting) != NULL) {
        state->waiting = *(void **)((char *)object + link_offset);
        free_now(object);
    }
    if (--state->depth == 0) pthread_setspecific(freeing_slot, NULL);
}

#endif
