#include "heap/beacon.h"

#include "os/clock.h"
#include "os/mutex.h"

enum { SPIN_NANOSECONDS = 50000, SPINS_PER_CLOCK_READING = 32 };

static bool flashes_soon(const Beacon *beacon, uint32_t seen) {
    int64_t deadline = os_monotonic_nanoseconds() + SPIN_NANOSECONDS;
    do {
        for (int spin = 0; spin < SPINS_PER_CLOCK_READING; spin++) {
            if (beacon_read(beacon) != seen) return true;
            __builtin_ia32_pause();
        }
    } while (os_monotonic_nanoseconds() < deadline);
    return false;
}

void beacon_await(Beacon *beacon, uint32_t seen) {
    if (flashes_soon(beacon, seen)) return;
    __atomic_add_fetch(&beacon->sleepers, 1, __ATOMIC_SEQ_CST);
    while (beacon_read(beacon) == seen) os_futex_wait(&beacon->flashes, seen, -1);
    __atomic_sub_fetch(&beacon->sleepers, 1, __ATOMIC_SEQ_CST);
}

void beacon_flash(Beacon *beacon, uint32_t most_woken) {
    __atomic_add_fetch(&beacon->flashes, 1, __ATOMIC_SEQ_CST);
    uint32_t sleepers = __atomic_load_n(&beacon->sleepers, __ATOMIC_SEQ_CST);
    if (sleepers > most_woken) {
        while (most_woken--) os_futex_wake_one(&beacon->flashes);
    } else if (sleepers) {
        os_futex_wake_all(&beacon->flashes);
    }
}
