/* DLPack, in its versioned and legacy forms. Include DLPack's own header to look inside these. */
#ifndef LMMC_EXCHANGE_H
#define LMMC_EXCHANGE_H

#include "tensor.h"

LMMC_BEGIN_DECLS

struct DLManagedTensorVersioned;
struct DLManagedTensor;

/* The export holds a count on the storage until its deleter runs, on any thread. Wrapped memory is
 * refused, and so is a read-only tensor in the legacy form, which could not say that it is. */
LMMC_API lmmc_status_t lmmc_tensor_to_dlpack(const lmmc_tensor_t *tensor,
                                             struct DLManagedTensorVersioned **out);
LMMC_API lmmc_status_t lmmc_tensor_to_dlpack_legacy(const lmmc_tensor_t *tensor,
                                                    struct DLManagedTensor **out);

/* An owning descriptor, whose last `destroy` calls the deleter. After a failure `managed` is still
 * the caller's. */
LMMC_API lmmc_status_t lmmc_tensor_from_dlpack(struct DLManagedTensorVersioned *managed,
                                               lmmc_tensor_t *out);
LMMC_API lmmc_status_t lmmc_tensor_from_dlpack_legacy(struct DLManagedTensor *managed,
                                                      lmmc_tensor_t *out);

LMMC_END_DECLS

#endif
