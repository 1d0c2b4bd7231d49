/* Fixed-base multiplication in constant time, by a comb of signed 4-bit digits: the odd digits are
 * summed and multiplied by 16, then the even ones are added. Include after lanes/edwards.h. */

/* How the lanes share the work: a scalar each, or consecutive parts of one scalar. */
typedef enum { SCALAR_PER_LANE, SPLIT_SCALAR } comb_layout;

enum { ROWS_PER_PART = COMB_ROWS / LANES };

INLINE word look_up_limb(const comb_row *row, comb_layout layout, int coordinate, int i,
                         selector entry)
{
    word limb = pick(row->limb[coordinate][i], entry);

    if (layout == SPLIT_SCALAR) {
        UNROLLED_FOR (int lane = 1; lane < LANES; lane++)
            limb = replace_lane(limb, lane,
                                pick(row[lane * ROWS_PER_PART].limb[coordinate][i], entry));
    }
    return limb;
}

/* (nibble - 7) times the row's point, for each lane. Reads every entry. */
INLINE void look_up(addends *out, const comb_row *row, comb_layout layout, word nibble)
{
    word digit = nibble - 7;
    word negative = opaque_word(0 - (digit >> 63));
    word index = (digit ^ negative) - negative - 1;
    word nonzero = opaque_word((index >> 63) - 1);
    selector entry = selector_of(index);
    word minus[5], plus[5], t[5];

    UNROLLED_FOR (int i = 0; i < 5; i++) {
        word first = look_up_limb(row, layout, Y_MINUS_X, i, entry) & nonzero;
        word second = look_up_limb(row, layout, Y_PLUS_X, i, entry) & nonzero;
        word third = look_up_limb(row, layout, T_TIMES_2D, i, entry) & nonzero;

        minus[i] = select_word(negative, second, first);
        plus[i] = select_word(negative, first, second);
        t[i] = select_word(negative, limb_of_p(i) - third, third);
    }
    minus[0] |= ~nonzero & 1;
    plus[0] |= ~nonzero & 1;
    *out = (addends){from_radix51(minus), from_radix51(plus), from_radix51(t)};
}

/* `nibbles` holds each lane's digits, sixteen to a word. */
INLINE void comb(points *sum, const word nibbles[4], comb_layout layout)
{
    unsigned rows = layout == SPLIT_SCALAR ? ROWS_PER_PART : COMB_ROWS;

    for (int odd = 1; odd >= 0; odd--) {
        for (unsigned row = 0; row < rows; row++) {
            addends entry;

            look_up(&entry, &brisk_comb[row], layout,
                    nibbles[row / 8] >> (row % 8 * 8 + 4 * (unsigned)odd) & 15);
            if (odd && row == 0)
                start_from(sum, &entry);
            else
                add_points(sum, &entry, &sum->z);
        }
        for (int doublings = 4 * odd; doublings > 0; doublings--)
            double_points(sum, doublings == 1);
    }
}

static void base_mul_lanes(point *out, const comb_scalar *k)
{
    word nibbles[4] = {0};
    points sum;

    for (int i = 0; i < 4; i++)
        for (int lane = 0; lane < LANES; lane++)
            nibbles[i][lane] = k[lane].word[i];
    comb(&sum, nibbles, SCALAR_PER_LANE);
    store_points(out, &sum, LANES);
    wipe_vector_registers();
}

/* Adds to each lane the one `distance` away. */
static NOINLINE void fold_lanes(points *sum, uint64_t distance)
{
    word partner = lane_numbers() ^ distance;
    addends other = addends_of(sum);
    tight z = carry(sum->z);
    loose z_product = mul(z, permute(z, partner));

    other.y_minus_x = permute(other.y_minus_x, partner);
    other.y_plus_x = permute(other.y_plus_x, partner);
    other.t_times_2d = permute(other.t_times_2d, partner);
    add_points(sum, &other, &z_product);
}

static void base_mul(point *out, const comb_scalar *k)
{
    enum { PART_BITS = 8 * ROWS_PER_PART };
    word nibbles[4] = {0};
    points sum;

    for (int i = 0; 64 * i < PART_BITS; i++)
        for (int lane = 0; lane < LANES; lane++)
            nibbles[i][lane] = k->word[lane * PART_BITS / 64 + i] >> lane * PART_BITS % 64;
    comb(&sum, nibbles, SPLIT_SCALAR);
    for (uint64_t distance = LANES / 2; distance > 0; distance /= 2)
        fold_lanes(&sum, distance);
    store_points(out, &sum, 1);
    wipe_vector_registers();
}
