// Records one sort from several threads at once, and checks each result against std::stable_sort.
#include <algorithm>
#include <memory>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "app.h"

namespace {

constexpr size_t LEN = 20'000;
constexpr int THREADS = 4;

template <auto destroy> struct Destroy {
    template <class T> void operator()(T *object) const { destroy(object); }
};
using Device = std::unique_ptr<VkprimDevice, Destroy<vkprim_device_destroy>>;
using Operation = std::unique_ptr<VkprimOperation, Destroy<vkprim_operation_destroy>>;
using Recording = std::unique_ptr<VkprimRecording, Destroy<vkprim_recording_destroy>>;

template <class Owner, class Create, class... Args> Owner make(Create create, Args... args) {
    typename Owner::pointer object;
    OK(create(args..., &object));
    return Owner(object);
}

template <class T> T sized() {
    T value{};
    value.struct_size = sizeof value;
    return value;
}

// What each thread has for itself: a command buffer, a recording and scratch.
class Job {
  public:
    Job(const VkprimDevice *device, const VkprimOperation *sort, unsigned seed)
        : sort(sort), recording(make<Recording>(vkprim_recording_create, device)) {
        std::mt19937 random(seed);
        std::generate(keys.begin(), keys.end(), [&] { return int32_t(random() % 5000) - 2500; });
        std::iota(ids.begin(), ids.end(), 0);
        args.keys = app_upload(keys.data(), LEN * sizeof keys[0]);
        args.values = app_upload(ids.data(), LEN * sizeof ids[0]);
        args.len.host = LEN;
        args.scratch = app_memory(sort, VKPRIM_MEMORY_SCRATCH);
    }

    void record() {
        OK(vkprim_recording_begin(recording.get(), commands));
        // Sorting again changes nothing, and makes the threads overlap.
        for (int round = 0; round < 8; round++) {
            OK(vkprim_sort_record(sort, recording.get(), &args));
            app_barrier(commands);
        }
    }

    void check() {
        app_submit(commands);
        std::stable_sort(ids.begin(), ids.end(), [&](auto a, auto b) { return keys[a] < keys[b]; });
        EXPECT(std::equal(ids.begin(), ids.end(), static_cast<const uint32_t *>(app_read(args.values))));
    }

  private:
    const VkprimOperation *sort;
    Recording recording;
    VkCommandBuffer commands = app_begin();
    VkprimSortArgs args = sized<VkprimSortArgs>();
    std::vector<int32_t> keys = std::vector<int32_t>(LEN);
    std::vector<uint32_t> ids = std::vector<uint32_t>(LEN);
};

void run(const VkprimHost &host) {
    auto info = sized<VkprimSortInfo>();
    info.key_type = VKPRIM_TYPE_I32;
    info.value_size = sizeof(uint32_t);
    info.max_len = LEN;
    auto device = make<Device>(vkprim_device_create, &host);
    auto sort = make<Operation>(vkprim_sort_create, device.get(), &info);

    std::vector<Job> jobs;
    for (int i = 0; i < THREADS; i++) jobs.emplace_back(device.get(), sort.get(), i);
    std::vector<std::thread> threads;
    for (auto &job : jobs) threads.emplace_back(&Job::record, &job);
    for (auto &thread : threads) thread.join();
    for (auto &job : jobs) job.check();
}

} // namespace

int main() {
    run(app_open());
    app_close();
    printf("%d threads recorded a sort of %zu pairs\n", THREADS, LEN);
}
