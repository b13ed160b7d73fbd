// Sorts pairs with an exported plan, and with nothing of vkprim but that one header:
//
//     vkprim export sort --type f32 --values u32 --max-len 100000 --name pair_sort -o .
//     cc sort.c -lvulkan && ./a.out
#include "pair_sort.h"
#include "set_up.h"

enum { COUNT = 100000 };

int main(void) {
    App app = app_open();
    pair_sort_plan sort;
    pair_sort_bindings bound;
    if (pair_sort_create(&sort, vkGetInstanceProcAddr, app.instance, app.physical, app.device, NULL))
        die(sort.error);
    pair_sort_buffers buffers = {
        .keys = app_range(&app, 4 * COUNT), .values = app_range(&app, 4 * COUNT),
        .length = app_range(&app, 4), .scratch = app_range(&app, pair_sort_scratch_size(&sort))};
    if (pair_sort_bind(&sort, &buffers, &bound)) die(bound.error);

    // A shuffle of the numbers below COUNT, each with its place.
    float *keys = app_mapped(&app, buffers.keys);
    uint32_t *values = app_mapped(&app, buffers.values);
    for (uint32_t i = 0; i < COUNT; i++) keys[i] = (float)(i * 7919 % COUNT), values[i] = i;
    *(uint32_t *)app_mapped(&app, buffers.length) = COUNT;

    if (pair_sort_record(&bound, app.commands)) die(bound.error);
    app_submit(&app);

    for (uint32_t i = 0; i < COUNT; i++) {
        if (keys[i] != (float)i || values[i] * 7919 % COUNT != i) die("the pairs are not sorted");
    }
    printf("%d pairs are sorted by the %s plan\n", COUNT, sort.device_class);
    pair_sort_unbind(&bound);
    pair_sort_destroy(&sort);
    app_close(&app);
    return 0;
}
