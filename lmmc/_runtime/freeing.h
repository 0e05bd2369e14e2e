/* Freeing a chain of objects, each of which holds the next, on a bounded stack. */
#ifndef LMMC_FREEING_H
#define LMMC_FREEING_H

#include <stddef.h>

enum { DEEPEST_FREEING = 16 };

/* Calls `free_now(object)`. If that would nest too deeply, it is left to the innermost call that is
 * under way, and meanwhile the object waits in a list, through `link`, a field that it has done
 * with. Each source file has a list of its own, so it may use this for only one kind of object. */
static inline void free_shallowly(void *object, void **link, void (*free_now)(void *object)) {
    static _Thread_local struct freeing {
        int depth;
        void *waiting;
    } this_thread;
    struct freeing *state = &this_thread;
    __asm__("" : "+r"(state)); /* or the compiler looks the thread's address up at each use */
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
    state->depth--;
}

#endif
