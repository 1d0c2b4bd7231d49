/* The levels for RV32 and RV64. See base/levels.h. */

#define EACH_TUNED_LEVEL(X, ...)               \
    X(BRISK_RISCV, riscv, __VA_ARGS__)         \
    X(BRISK_RISCV_ZBB, riscv_zbb, __VA_ARGS__) \
    X(BRISK_RISCV_V, riscv_v, __VA_ARGS__)     \
    X(BRISK_RISCV_ZBB_V, riscv_zbb_v, __VA_ARGS__)

/* Borrowed. */
#define brisk_wipe_registers_riscv brisk_wipe_registers_portable
#define brisk_wipe_registers_riscv_zbb brisk_wipe_registers_portable
#define brisk_wipe_registers_riscv_zbb_v brisk_wipe_registers_riscv_v

#define brisk_warm_riscv brisk_warm_portable
#define brisk_warm_riscv_zbb brisk_warm_portable
#define brisk_warm_riscv_v brisk_warm_portable
#define brisk_warm_riscv_zbb_v brisk_warm_portable

#define brisk_sha512_riscv brisk_sha512_portable
#define brisk_sha512_riscv_zbb brisk_sha512_portable
#define brisk_sha512_riscv_v brisk_sha512_portable
#define brisk_sha512_riscv_zbb_v brisk_sha512_portable

#if __riscv_xlen == 64
#define brisk_keccak_riscv_v brisk_keccak_riscv
#define brisk_keccak_riscv_zbb_v brisk_keccak_riscv_zbb
#endif

#define brisk_curve25519_riscv brisk_curve25519_portable
#define brisk_curve25519_riscv_zbb brisk_curve25519_portable
#define brisk_curve25519_riscv_v brisk_curve25519_portable
#define brisk_curve25519_riscv_zbb_v brisk_curve25519_portable

#define brisk_sm2_riscv brisk_sm2_portable
#define brisk_sm2_riscv_zbb brisk_sm2_portable
#define brisk_sm2_riscv_v brisk_sm2_portable
#define brisk_sm2_riscv_zbb_v brisk_sm2_portable

#define brisk_mlkem_riscv_zbb brisk_mlkem_riscv
#define brisk_mlkem_riscv_zbb_v brisk_mlkem_riscv_v

#define brisk_mldsa_riscv_zbb brisk_mldsa_riscv
#define brisk_mldsa_riscv_zbb_v brisk_mldsa_riscv_v

#define brisk_aigis_riscv brisk_aigis_portable
#define brisk_aigis_riscv_zbb brisk_aigis_portable
#define brisk_aigis_riscv_v brisk_aigis_portable
#define brisk_aigis_riscv_zbb_v brisk_aigis_portable

#define brisk_saber_riscv brisk_saber_portable
#define brisk_saber_riscv_zbb brisk_saber_portable
#define brisk_saber_riscv_v brisk_saber_portable
#define brisk_saber_riscv_zbb_v brisk_saber_portable
