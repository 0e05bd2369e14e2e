/* Gathering and scattering by tensors of indices and by masks.
 *
 * `indices` has `count` entries, which take the tensor's axes in order:
 *   null             keeps one axis whole, as do the axes left over at the end
 *   integer tensor   picks along one axis; negative values count from the end
 *   bool tensor      picks where it is true, along as many axes as it has, whose sizes it matches
 *                    except where its own is 0
 *
 * The entries broadcast against each other, a mask as the vector of its true places. That shape
 * replaces the indexed axes if they are adjacent, and otherwise comes first. */
#ifndef LMMC_INDEX_H
#define LMMC_INDEX_H

#include "tensor.h"

LMMC_BEGIN_DECLS

/* A row-major copy of the picked elements. */
LMMC_API lmmc_status_t lmmc_index(const lmmc_tensor_t *tensor, const lmmc_tensor_t *const *indices,
                                  int count, lmmc_tensor_t *out);

/* Writes `values`, broadcast and converted, to the picked elements. Every index is checked and
 * every input read before anything is written, and among duplicate indices the last one wins. */
LMMC_API lmmc_status_t lmmc_index_put(const lmmc_tensor_t *tensor,
                                      const lmmc_tensor_t *const *indices, int count,
                                      const lmmc_tensor_t *values);

LMMC_END_DECLS

#endif
