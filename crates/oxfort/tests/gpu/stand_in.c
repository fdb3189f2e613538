/* A stand-in for the CUDA driver, which ends the program if it is used against the rules.

   It is compiled against NVIDIA's own header, so its names, types and constants are the real ones. Queued work is put
   off until a wait forces it. The host cannot reach device memory. A kernel is not run: it adds 1 to each integer of
   each block of device memory that its parameter points to, or in managed memory to just the first.

   STAND_IN_FAIL=NAME:N:STATUS fails the Nth call of a function and all later ones of it. STAND_IN_MEMORY,
   STAND_IN_DEVICES, STAND_IN_SM and STAND_IN_VERSION describe the machine. Notable calls are listed on standard output.
 */
#define _GNU_SOURCE
#include <cuda.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST 4096
#define FAR (1ull << 62)
#define REQUIRE(condition)                                                                                             \
    do                                                                                                                 \
        if (!(condition)) {                                                                                            \
            dprintf(2, "stand-in: %s: %s is false\n", __func__, #condition);                                           \
            _exit(99);                                                                                                 \
        }                                                                                                              \
    while (0)
#define ENTER()                                                                                                        \
    do {                                                                                                               \
        CUresult status = injected(__func__);                                                                          \
        if (status) return status;                                                                                     \
    } while (0)
#define IN_CONTEXT()                                                                                                   \
    do {                                                                                                               \
        REQUIRE(current);                                                                                              \
        ENTER();                                                                                                       \
    } while (0)

enum kind { CONTEXT = 1, STREAM, EVENT, MODULE, FUNCTION, LINKER };
enum memory { FREED, DEVICE, PINNED, MANAGED };

struct object {
    enum kind kind;
    CUcontext context;
};
struct work {
    CUstream after;
    long count;
    char *to, *from;
    size_t bytes;
};
struct CUctx_st {
    struct object is;
    int has_launched;
};
struct CUstream_st {
    struct object is;
    struct work *work;
    long issued, done;
};
struct CUevent_st {
    struct object is;
    CUstream stream;
    long count;
};
struct CUmod_st {
    struct object is;
    char *text;
};
struct CUfunc_st {
    struct object is;
    int bytes, threads;
};
struct CUlinkState_st {
    struct object is;
    char *text, *log;
    int is_complete;
};
static struct block {
    enum memory memory;
    CUdeviceptr address;
    size_t bytes;
    char *name;
    CUcontext context;
} blocks[MOST];

static struct object *objects[MOST];
static int object_count, block_count, is_initialised;
static size_t used;
static __thread CUcontext current;

static long setting(const char *name, long otherwise) { return getenv(name) ? atol(getenv(name)) : otherwise; }

static CUresult injected(const char *function) {
    static int calls;
    char name[64];
    int first, status;
    const char *wanted = getenv("STAND_IN_FAIL");
    if (!wanted || sscanf(wanted, "%63[^:]:%d:%d", name, &first, &status) != 3 || strcmp(name, function)) return 0;
    return ++calls >= first ? status : 0;
}

static void *make(enum kind kind, size_t bytes) {
    REQUIRE(object_count < MOST);
    struct object *object = objects[object_count++] = calloc(1, bytes);
    *object = (struct object){kind, current};
    return object;
}

static int is(enum kind kind, const void *handle) {
    for (int i = 0; i < object_count; i++)
        if (objects[i] == handle)
            return objects[i]->kind == kind && (kind == CONTEXT || objects[i]->context == current);
    return 0;
}

/* Devices */

CUresult cuInit(unsigned flags) {
    REQUIRE(flags == 0);
    ENTER();
    is_initialised = 1;
    return 0;
}
CUresult cuDriverGetVersion(int *version) {
    *version = setting("STAND_IN_VERSION", 12040);
    return 0;
}
CUresult cuGetErrorName(CUresult status, const char **text) { return asprintf((char **)text, "ERROR_%d", status) < 0; }
CUresult cuGetErrorString(CUresult status, const char **text) {
    (void)status;
    *text = "injected";
    return 0;
}

static int devices(void) {
    REQUIRE(is_initialised);
    return setting("STAND_IN_DEVICES", 1);
}
static int is_device(CUdevice device) { return device >= 100 && device < 100 + devices(); }
CUresult cuDeviceGetCount(int *count) {
    *count = devices();
    return 0;
}
CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    *device = 100 + ordinal;
    REQUIRE(is_device(*device));
    return 0;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
    REQUIRE(is_device(device));
    snprintf(name, length, "Stand-in %d", device - 100);
    return 0;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    REQUIRE(is_device(device));
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) *value = setting("STAND_IN_SM", 90) / 10;
    else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) *value = setting("STAND_IN_SM", 90) % 10;
    else REQUIRE((*value = attribute == CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS));
    return 0;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    REQUIRE(is_device(device));
    ENTER();
    dprintf(1, "context %d\n", device - 100);
    *context = make(CONTEXT, sizeof **context);
    return 0;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    REQUIRE(is(CONTEXT, context));
    current = context;
    return 0;
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
    IN_CONTEXT();
    REQUIRE(!current->has_launched && (limit == CU_LIMIT_MALLOC_HEAP_SIZE || limit == CU_LIMIT_STACK_SIZE));
    dprintf(1, "%s %zu\n", limit == CU_LIMIT_STACK_SIZE ? "stack" : "heap", value);
    return 0;
}

/* Streams */

static void run(CUstream stream, long count) {
    while (stream->done < count) {
        struct work work = stream->work[stream->done++];
        if (work.after) run(work.after, work.count);
        else if (work.from) memmove(work.to, work.from, work.bytes);
        else
            for (size_t i = 0; i < work.bytes / sizeof(int); i++) ((unsigned *)work.to)[i]++;
    }
}

static CUresult add(CUstream stream, struct work work) {
    REQUIRE(is(STREAM, stream));
    stream->work = realloc(stream->work, (stream->issued + 1) * sizeof work);
    stream->work[stream->issued++] = work;
    return 0;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    IN_CONTEXT();
    REQUIRE(flags == CU_STREAM_DEFAULT);
    *stream = make(STREAM, sizeof **stream);
    return 0;
}

CUresult cuStreamSynchronize(CUstream stream) {
    IN_CONTEXT();
    REQUIRE(is(STREAM, stream));
    run(stream, stream->issued);
    return 0;
}

/* Each question brings one more piece of work to its end. */
CUresult cuStreamQuery(CUstream stream) {
    IN_CONTEXT();
    REQUIRE(is(STREAM, stream));
    if (stream->done == stream->issued) return 0;
    run(stream, stream->done + 1);
    return CUDA_ERROR_NOT_READY;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    IN_CONTEXT();
    REQUIRE(flags == CU_EVENT_DISABLE_TIMING);
    *event = make(EVENT, sizeof **event);
    return 0;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    IN_CONTEXT();
    REQUIRE(is(EVENT, event) && is(STREAM, stream));
    event->stream = stream;
    event->count = stream->issued;
    return 0;
}

static int is_recorded(CUevent event) { return is(EVENT, event) && event->stream; }
CUresult cuEventSynchronize(CUevent event) {
    IN_CONTEXT();
    REQUIRE(is_recorded(event));
    run(event->stream, event->count);
    return 0;
}

CUresult cuEventQuery(CUevent event) {
    IN_CONTEXT();
    REQUIRE(is_recorded(event));
    return event->stream->done < event->count ? CUDA_ERROR_NOT_READY : 0;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    IN_CONTEXT();
    REQUIRE(is_recorded(event) && flags == 0);
    return add(stream, (struct work){.after = event->stream, .count = event->count});
}

/* Memory */

static size_t capacity(void) { return setting("STAND_IN_MEMORY", 1l << 32); }
static char *real(CUdeviceptr address) { return (char *)(address & ~FAR); }

static CUdeviceptr allocate(enum memory memory, size_t bytes, const char *name) {
    REQUIRE(bytes > 0 && block_count < MOST);
    CUdeviceptr address = (uintptr_t)aligned_alloc(256, (bytes + 255) / 256 * 256) | (memory == DEVICE ? FAR : 0);
    if (memory != MANAGED) memset(real(address), name ? 0 : 0xA5, bytes);
    blocks[block_count++] = (struct block){memory, address, bytes, name ? strdup(name) : NULL, current};
    return address;
}

static struct block *find(CUdeviceptr address, size_t bytes) {
    for (struct block *block = blocks; block < blocks + block_count; block++)
        if (block->memory && address - block->address < block->bytes &&
            address - block->address + bytes <= block->bytes)
            return block;
    return NULL;
}

static int lies_in(enum memory memory, CUdeviceptr address, size_t bytes) {
    return find(address, bytes) && find(address, bytes)->memory == memory;
}

CUresult cuMemGetInfo(size_t *free, size_t *total) {
    IN_CONTEXT();
    *total = capacity();
    *free = *total - used;
    return 0;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
    IN_CONTEXT();
    if (bytes > capacity() - used) return CUDA_ERROR_OUT_OF_MEMORY;
    dprintf(1, "allocate %zu\n", bytes);
    used += bytes;
    *address = allocate(DEVICE, bytes, NULL);
    return 0;
}

CUresult cuMemFree(CUdeviceptr address) {
    IN_CONTEXT();
    struct block *block = find(address, 1);
    REQUIRE(block && block->address == address && block->memory == DEVICE && !block->name);
    dprintf(1, "free %zu\n", block->bytes);
    used -= block->bytes;
    block->memory = FREED;
    return 0;
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags) {
    IN_CONTEXT();
    REQUIRE(flags == CU_MEM_ATTACH_GLOBAL);
    dprintf(1, "managed\n");
    *address = allocate(MANAGED, bytes, NULL);
    return 0;
}

CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned flags) {
    IN_CONTEXT();
    REQUIRE((flags & ~CU_MEMHOSTALLOC_DEVICEMAP) == 0);
    *address = real(allocate(PINNED, bytes, flags ? "mapped" : NULL));
    return 0;
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *there, void *address, unsigned flags) {
    IN_CONTEXT();
    *there = (uintptr_t)address;
    REQUIRE(flags == 0 && lies_in(PINNED, *there, 1) && find(*there, 1)->name);
    return 0;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
    IN_CONTEXT();
    REQUIRE(attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
    *(unsigned *)value = lies_in(PINNED, address, 1) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    return find(address, 1) ? 0 : CUDA_ERROR_INVALID_VALUE;
}

/* The real driver takes pageable memory too, but may then block. */
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    IN_CONTEXT();
    REQUIRE(bytes > 0 && find(to, bytes) && find(from, bytes));
    return add(stream, (struct work){.to = real(to), .from = real(from), .bytes = bytes});
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    IN_CONTEXT();
    REQUIRE(lies_in(DEVICE, to, bytes) && lies_in(PINNED, (uintptr_t)from, bytes));
    return cuMemcpyAsync(to, (uintptr_t)from, bytes, stream);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    IN_CONTEXT();
    REQUIRE(lies_in(PINNED, (uintptr_t)to, bytes) && lies_in(DEVICE, from, bytes));
    return cuMemcpyAsync((uintptr_t)to, from, bytes, stream);
}

/* Code */

static char *error_log(unsigned count, CUjit_option *options, void **values) {
    if (count == 0) return NULL;
    REQUIRE(count == 3 && options[0] == CU_JIT_ERROR_LOG_BUFFER && options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
    REQUIRE(options[2] == CU_JIT_MAX_REGISTERS);
    dprintf(1, "registers %zu\n", (size_t)values[2]);
    memset(values[0], 0, (uintptr_t)values[1]);
    return values[0];
}

static void check_text(const char *text) {
    int target;
    REQUIRE(strstr(text, ".target") && sscanf(strstr(text, ".target"), ".target sm_%d", &target) == 1);
    REQUIRE(target <= setting("STAND_IN_SM", 90));
    dprintf(1, "ptx sm_%d\n", target);
}

/* The line on which the text defines `name` with `directive`, if it does. */
static const char *definition(const char *text, const char *directive, const char *name) {
    for (const char *at = text; (at = strstr(at + 1, name));) {
        const char *line = (const char *)memrchr(text, '\n', at - text) + 1;
        int is_visible = !strncmp(line, ".visible", 8) || !strncmp(line, ".weak", 5) || !strncmp(line, ".common", 7);
        if (is_visible && at[-1] == ' ' && strchr("([; ", at[strlen(name)]) &&
            memmem(line, at - line, directive, strlen(directive)))
            return line;
    }
    return NULL;
}

CUresult cuLinkCreate(unsigned count, CUjit_option *options, void **values, CUlinkState *state) {
    IN_CONTEXT();
    *state = make(LINKER, sizeof **state);
    (*state)->log = error_log(count, options, values);
    (*state)->text = "";
    return 0;
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void *data, size_t bytes, const char *name,
                       unsigned count, CUjit_option *options, void **values) {
    IN_CONTEXT();
    REQUIRE(is(LINKER, state) && !state->is_complete && type == CU_JIT_INPUT_PTX && bytes == strlen(data) + 1 && *name);
    error_log(count, options, values);
    check_text(data);
    return asprintf(&state->text, "%s%s", state->text, (char *)data) < 0;
}

CUresult cuLinkComplete(CUlinkState state, void **image, size_t *bytes) {
    REQUIRE(is(LINKER, state));
    strcpy(state->log, "a line of the log");
    IN_CONTEXT();
    state->is_complete = 1;
    *bytes = asprintf(&state->text, "linked\n%s", state->text) + 1;
    *image = state->text;
    return 0;
}

CUresult cuLinkDestroy(CUlinkState state) {
    REQUIRE(is(LINKER, state));
    state->is.kind = 0;
    *state->text = 0;
    return 0;
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, CUjit_option *options, void **values) {
    IN_CONTEXT();
    error_log(count, options, values);
    if (strncmp(image, "linked", 6)) check_text(image);
    *module = make(MODULE, sizeof **module);
    (*module)->text = strdup(image);
    return 0;
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
    IN_CONTEXT();
    REQUIRE(is(MODULE, module));
    const char *line = definition(module->text, ".global", name);
    if (!line) return CUDA_ERROR_NOT_FOUND;
    struct block *block = blocks;
    while (block < blocks + block_count && !(block->name && !strcmp(block->name, name) && block->context == current))
        block++;
    if (block == blocks + block_count) allocate(DEVICE, atol(strchr(line, '[') + 1), name);
    *address = block->address;
    if (bytes) *bytes = block->bytes;
    return 0;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    IN_CONTEXT();
    REQUIRE(is(MODULE, module));
    const char *line = definition(module->text, ".entry", name);
    if (!line) return CUDA_ERROR_NOT_FOUND;
    dprintf(1, "function\n");
    *function = make(FUNCTION, sizeof **function);
    /* The pattern also checks that there is just one parameter. */
    REQUIRE(sscanf(line, "%*[^(]( .param .align %*d .b8 %*[^[][%d] ) .maxntid %d", &(*function)->bytes,
                   &(*function)->threads) == 2);
    return 0;
}

CUresult cuLaunchKernel(CUfunction function, unsigned across, unsigned down, unsigned deep, unsigned x, unsigned y,
                        unsigned z, unsigned shared, CUstream stream, void **parameters, void **extra) {
    IN_CONTEXT();
    REQUIRE(is(FUNCTION, function) && is(STREAM, stream) && parameters && !extra && shared == 0);
    REQUIRE(across > 0 && down > 0 && deep > 0 && x > 0 && y == 1 && z == 1 && x <= (unsigned)function->threads);
    dprintf(1, "launch %u %u %u of %u\n", across, down, deep, x);
    current->has_launched = 1;
    const CUdeviceptr *words = parameters[0];
    for (int i = 0; i < function->bytes / 8; i++) {
        struct block *block = find(words[i], sizeof(int));
        if (!block) continue;
        REQUIRE(block->memory == MANAGED || (block->memory == DEVICE && block->context == current));
        size_t bytes = block->memory == MANAGED ? sizeof(int) : block->address + block->bytes - words[i];
        add(stream, (struct work){.to = real(words[i]), .bytes = bytes});
    }
    return 0;
}
