/* ML-KEM's sampling, products and sums with the vector extension. The constants are backend.h's. */
#include "lattice/riscv_vector.inc"

#define Q 3329
#define Q_INVERSE (-3327)
#define R_SQUARED 1353
#define BARRETT 20159
#define POLY_SIZE 512

.macro two_candidates
    li t2, 0xfff
    vsrl.vi v12, v8, 12
    vand.vx v8, v8, t2
    vsll.vi v12, v12, 16
    vor.vv v8, v8, v12
    slli t2, t1, 1
    vsetvli zero, t2, e16, m4, ta, ma
.endm

function brisk_mlkem_sample_uniform_riscv_v
    sample_below Q, 16, two_candidates
end_function brisk_mlkem_sample_uniform_riscv_v

/* b0 stays below 8q, as b1 does. */
function brisk_mlkem_prepare_riscv_v
    lla a2, brisk_mlkem_twist + 2
    addi a3, a2, POLY_SIZE
    addi a4, a0, POLY_SIZE
    li a5, Q
    li a6, 4
    strips 128, e16, m4, 2
1:
    vlseg2e16.v v0, (a1)
    vlse16.v v16, (a2), a6
    vlse16.v v20, (a3), a6
    vmv.v.v v8, v4
    vmv.v.v v12, v0
    vmul.vv v20, v4, v20
    vmulh.vv v4, v4, v16
    vmulh.vx v20, v20, a5
    vsseg2e16.v v8, (a4)
    vsub.vv v4, v4, v20
    vsseg2e16.v v0, (a0)
    next_strip a0, a1, a2, a3, a4
end_function brisk_mlkem_prepare_riscv_v

/* A lane has a pair of coefficients. Its sums, in v16 and v24, have 32 bits and are reduced once. */
function brisk_mlkem_dot_riscv_v
    slli a2, a2, 9
    li a5, -Q
    li a6, Q_INVERSE
    li a7, 4
    strips 128, e16, m4, 2
1:
    .irp half, v16, v20, v24, v28
    vmv.v.i \half, 0
    .endr
    mv t3, a1
    mv t4, a3
    mv t5, a4
2:
    addi t6, t4, POLY_SIZE
    vlseg2e16.v v0, (t3)
    vlseg2e16.v v8, (t4)
    vwmacc.vv v16, v4, v12
    vlse16.v v12, (t6), a7
    vwmacc.vv v24, v4, v8
    vwmacc.vv v16, v0, v8
    vwmacc.vv v24, v0, v12
    add t3, t3, a2
    addi t4, t4, 2 * POLY_SIZE
    addi t5, t5, -1
    bnez t5, 2b

    vnsrl.wi v0, v16, 0
    vnsrl.wi v4, v24, 0
    vmul.vx v0, v0, a6
    vmul.vx v4, v4, a6
    vwmacc.vx v16, a5, v0
    vwmacc.vx v24, a5, v4
    vnsra.wi v0, v16, 16
    vnsra.wi v4, v24, 16
    vsseg2e16.v v0, (a0)
    next_strip a0, a1, a3
end_function brisk_mlkem_dot_riscv_v

/* Barrett's quotient, rounded down, is off by at most one, and only at a negative multiple of q. */
function brisk_mlkem_rescale_and_add_riscv_v
    li a2, Q
    li a3, R_SQUARED
    li a4, R_SQUARED * Q_INVERSE
    li a5, BARRETT
    strips 256, e16, m8, 1
1:
    vle16.v v0, (a0)
    vle16.v v16, (a1)
    vmul.vx v8, v0, a4
    vmulh.vx v0, v0, a3
    vmulh.vx v8, v8, a2
    vadd.vv v0, v0, v16
    vsub.vv v0, v0, v8
    vmulh.vx v8, v0, a5
    vsra.vi v8, v8, 10
    vnmsac.vx v0, a2, v8
    vsub.vx v8, v0, a2
    vminu.vv v0, v0, v8
    vse16.v v0, (a0)
    next_strip a0, a1
end_function brisk_mlkem_rescale_and_add_riscv_v

function brisk_mlkem_accumulate_riscv_v
    strips 256, e16, m8, 1
1:
    vle16.v v0, (a0)
    vle16.v v8, (a1)
    vmacc.vx v0, a2, v8
    vse16.v v0, (a0)
    next_strip a0, a1
end_function brisk_mlkem_accumulate_riscv_v
