/* Constants and multiples of the base point B, from scripts/generate_tables.py. Field elements are
 * least residues in radix 2^51. */
#ifndef BRISK_CURVE25519_TABLES_H
#define BRISK_CURVE25519_TABLES_H

#include "curve25519/field.h"
#include "curve25519/scalar.h"

extern const fe brisk_edwards_d, brisk_edwards_2d, brisk_sqrt_minus_one;
extern const scalar brisk_scalar_r, brisk_scalar_r_squared; /* 2^256 and 2^512 mod L */

/* The coordinates of a point as the second operand of an addition: Y - X, Y + X, 2dT and 2Z. */
enum { Y_MINUS_X, Y_PLUS_X, T_TIMES_2D, Z_TIMES_2 };

/* Row i holds 1, ..., 8 times 256^i B, with Z = 1. The eight candidates for one limb fill one
 * cache line, and one vector. No limb exceeds the same limb of p. */
enum { COMB_ROWS = 32, COMB_ENTRIES = 8 };
typedef struct {
    uint64_t limb[3][5][COMB_ENTRIES];
} ALIGNED(64) comb_row;
extern const comb_row brisk_comb[COMB_ROWS];

/* One point, limb by limb, so that a vector load gives a limb of all four coordinates. */
typedef struct {
    uint64_t limb[5][4];
} ALIGNED(32) addend;

/* 1, 3, 5, ... times B and times 2^128 B. */
enum { BASE_WINDOW = 8, BASE_MULTIPLES = 1 << (BASE_WINDOW - 2) };
extern const addend brisk_base_multiples[2][BASE_MULTIPLES];

#endif
