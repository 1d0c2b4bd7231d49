#include "keccak/backend.h"
#include "tests/cross/windows.h"

WINDOW_GROUP(keccak)
{
    static ALIGNED(64) uint64_t states[KECCAK_WORDS * KECCAK_MAX_LANES];
    static keccak_block blocks[KECCAK_MAX_LANES];
    const keccak_backend *backend = keccak_backend_at(level);

    draw_secret(states, sizeof states);
    WINDOW(SAME_TRACE, "Keccak permute", backend->permute(states));
    WINDOW(SAME_TRACE, "Keccak permute_lanes", backend->permute_lanes(states));
    WINDOW(SAME_TRACE, "Keccak read_lanes", backend->read_lanes(blocks, states));
    WINDOW(SAME_TRACE, "Keccak clear_lanes", backend->clear_lanes(states, 1));

    static uint8_t message[200], digest[200];
    draw_secret(message, sizeof message);
    WINDOW(SAME_TRACE | WIPES_STACK, "SHAKE256, 200 bytes in and out",
           brisk_keccak(level, BRISK_SHAKE256, digest, sizeof digest, message, sizeof message));
}
