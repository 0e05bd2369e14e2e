// The calls of libcuda.so.1 that lmmc makes, for two devices of 1 GB. Each runs at once, and checks
// what the real one would: that a context is current, and that a copy stays inside its block.
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <vector>

enum { OK, INVALID_VALUE, OUT_OF_MEMORY, INVALID_CONTEXT = 201, NOT_FOUND = 500 };
enum { HOST = -1, MEMORY_TYPE = 2, DEVICE_ORDINAL = 9, CAPABILITY_MAJOR = 75 };
struct Block { size_t size; long device; };

static std::map<char *, Block> blocks;
static std::mutex lock;
static thread_local std::vector<long> contexts; // each is its device's index, plus 1

static const Block *block_with(char *address, size_t size) {
    auto after = blocks.upper_bound(address);
    if (after == blocks.begin()) return nullptr;
    auto &[begin, block] = *--after;
    return address + size <= begin + block.size ? &block : nullptr;
}

#define IN_CONTEXT                                                                                 \
    std::lock_guard<std::mutex> guard(lock);                                                       \
    if (contexts.empty()) return INVALID_CONTEXT
#define ON_DEVICE(address, size)                                                                   \
    IN_CONTEXT;                                                                                    \
    if (auto block = block_with(address, size); !block || block->device != contexts.back() - 1)    \
    return INVALID_VALUE

static int allocate(char **address, size_t size, long device) {
    *address = (char *)memset(aligned_alloc(256, (size + 255) / 256 * 256), 0xa5, size);
    blocks[*address] = {size, device};
    return OK;
}

extern "C" {
// For the tests: the latest stream that was made to wait, the one that it waits for, and how often
// the host has waited.
long waiting_stream, awaited_stream, synchronizations;

int cuInit(unsigned) { return OK; }
int cuGetExportTable(const void **, const void *) { return NOT_FOUND; }
int cuDriverGetVersion(int *version) { return *version = 13000, OK; }
int cuDeviceGetCount(int *count) { return *count = 2, OK; }
int cuDeviceGet(int *device, int index) { return *device = index, OK; }
int cuDeviceGetName(char *name, int, int) { return strcpy(name, "Test double"), OK; }
int cuDeviceTotalMem(size_t *size, int) { return *size = 1 << 30, OK; }
int cuDevicePrimaryCtxRetain(long *context, int device) { return *context = device + 1, OK; }
int cuCtxPushCurrent(long context) { return contexts.push_back(context), OK; }
int cuCtxPopCurrent(long *context) { return *context = contexts.back(), contexts.pop_back(), OK; }
int cuCtxSynchronize() { IN_CONTEXT; return synchronizations++, OK; }
int cuStreamSynchronize(long) { return cuCtxSynchronize(); }

int cuDeviceGetAttribute(int *value, int which, int) {
    return *value = which == CAPABILITY_MAJOR ? 9 : 0, OK;
}

int cuMemAlloc(char **address, size_t size) {
    IN_CONTEXT;
    return size >> 29 ? OUT_OF_MEMORY : allocate(address, size, contexts.back() - 1);
}

int cuMemFree(char *address) {
    IN_CONTEXT;
    return blocks.erase(address) ? free(address), OK : INVALID_VALUE;
}

int cuMemHostAlloc(char **address, size_t size, unsigned) {
    IN_CONTEXT;
    return allocate(address, size, HOST);
}

int cuMemFreeHost(char *address) { return cuMemFree(address); }

int cuMemsetD8Async(char *to, unsigned char byte, size_t size, long) {
    ON_DEVICE(to, size);
    return memset(to, byte, size), OK;
}

int cuMemcpyHtoDAsync(char *to, char *from, size_t size, long) {
    ON_DEVICE(to, size);
    return memcpy(to, from, size), OK;
}

int cuMemcpyDtoH(char *to, char *from, size_t size) {
    ON_DEVICE(from, size);
    return memcpy(to, from, size), OK;
}

int cuPointerGetAttribute(int *value, int which, char *address) {
    std::lock_guard<std::mutex> guard(lock);
    const Block *block = block_with(address, 1);
    if (!block) return *value = 0, INVALID_VALUE;
    return *value = which == DEVICE_ORDINAL ? block->device : block->device == HOST ? 1 : 2, OK;
}

int cuPointerGetAttributes(unsigned count, int *which, int **values, char *address) {
    for (unsigned i = 0; i < count; i++) cuPointerGetAttribute(values[i], which[i], address);
    return OK;
}

int cuModuleLoadData(void **module, const char *path) {
    IN_CONTEXT;
    return (*module = dlopen(path, RTLD_NOW)) ? OK : INVALID_VALUE;
}

int cuModuleGetFunction(void **function, void *module, const char *name) {
    return *function = dlsym(module, "launch"), dlsym(module, name) ? OK : NOT_FOUND;
}

int cuLaunchKernel(void (*launch)(unsigned, void *), unsigned groups, unsigned, unsigned,
                   unsigned threads, unsigned, unsigned, unsigned, long, void **parameters,
                   void **) {
    IN_CONTEXT;
    if (!groups || threads != 256) return INVALID_VALUE;
    return launch(groups, parameters[0]), OK;
}

int cuEventCreate(long **event, unsigned) { IN_CONTEXT; return *event = new long, OK; }
int cuEventRecord(long *event, long stream) { return *event = stream, OK; }
int cuEventDestroy(long *event) { return delete event, OK; }

int cuStreamWaitEvent(long stream, long *event, unsigned) {
    return waiting_stream = stream, awaited_stream = *event, OK;
}

int cuGetProcAddress_v2(const char *name, void **function, int, unsigned long, int *status) {
    *function = dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), name);
    if (status) *status = !*function;
    return OK;
}
}
