// What the programs that check each operation share.
#ifndef CHECKS_H
#define CHECKS_H

#include <math.h>
#include <string.h>

#include "app.h"

#define NEW(Type, ...) (&(Type){.struct_size = sizeof(Type), __VA_ARGS__})
#define UPLOAD(T, ...) app_upload((T[]){__VA_ARGS__}, sizeof((T[]){__VA_ARGS__}))
#define ROOM(T, count) app_upload(NULL, sizeof(T) * (count))
#define HOLDS(slice, T, ...) \
    EXPECT(memcmp(app_read(slice), (T[]){__VA_ARGS__}, sizeof((T[]){__VA_ARGS__})) == 0)
#define NEAR(slice, ...) \
    EXPECT(is_near(app_read(slice), (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__})))
#define REFUSED(call, code, text) EXPECT((call) == (code) && strstr(vkprim_last_error(), text))

static VkprimDevice *device;
static VkprimRecording *recording;
static VkCommandBuffer commands;
// The operation at hand, and its scratch.
static VkprimOperation *op;
static VkprimSlice scratch;
// The application's one texture, once a check has made it.
static VkprimTexture texture;

// The recording keeps what it needs of the previous operation.
#define BUILD(name, Info, ...)                                     \
    do {                                                           \
        vkprim_operation_destroy(op);                              \
        OK(vkprim_##name##_create(device, NEW(Info, __VA_ARGS__), &op)); \
        scratch = app_memory(op, VKPRIM_MEMORY_SCRATCH);           \
    } while (0)
#define RECORD(name, Args, ...)                                                              \
    do {                                                                                     \
        OK(vkprim_##name##_record(op, recording, NEW(Args, .scratch = scratch, __VA_ARGS__))); \
        app_barrier(commands);                                                               \
    } while (0)

static int is_near(const float *found, const float *expected, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof(float); i++) {
        if (!(fabsf(found[i] - expected[i]) < 1e-4f)) return 0;
    }
    return 1;
}

static void record_tables(void) {
    VkprimSlice tables = app_memory(op, VKPRIM_MEMORY_TABLES);
    OK(vkprim_tables_record(op, recording, NEW(VkprimTablesArgs, .tables = tables)));
    app_barrier(commands);
}

static void run_checks(void (*const checks[])(void), size_t count) {
    VkprimHost host = app_open();
    OK(vkprim_device_create(&host, &device));
    OK(vkprim_recording_create(device, &recording));
    for (size_t i = 0; i < count; i++) {
        commands = app_begin();
        OK(vkprim_recording_begin(recording, commands));
        checks[i]();
    }
    vkprim_operation_destroy(op);
    vkprim_recording_destroy(recording);
    vkprim_device_destroy(device);
    app_close();
    printf("vkprim %s: %zu checks passed\n", vkprim_version(), count);
}

#endif
