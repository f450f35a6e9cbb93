/* OMA with 16 hands a step, for NEON on AArch64. Included by lanes.h. avx512.h says what each part
 * does. */
#include <arm_neon.h>

#define OMA_TABLE(f) ((oma_bytes){OMA_16(f, 0)})
#define OMA_FACE_TABLE(f) ((oma_bytes){OMA_13(f)})

#define OMA_ELEMENTS_8 uint8x16_t
#define OMA_ELEMENTS_16 uint16x8_t
#define OMA_ELEMENTS_32 uint32x4_t
#define OMA_ELEMENTS_64 uint64x2_t
#define OMA_ZIP_lo(bits) vzip1q_u##bits
#define OMA_ZIP_hi(bits) vzip2q_u##bits
#define OMA_ZIP(half, bits, a, b)                                                                  \
    ((oma_raw)OMA_ZIP_##half(bits)((OMA_ELEMENTS_##bits)(a), (OMA_ELEMENTS_##bits)(b)))

/* Row `row` of four. The last is loaded early, so as to end where it does. */
OMA_INLINE oma_raw oma_load_rows(const uint8_t *rows, int row) {
    enum { early = 16 - PET_CARDS };
    if (row < 3)
        return (oma_raw)vld1q_u8(rows + row * PET_CARDS);
    uint8x16_t bytes = vld1q_u8(rows + row * PET_CARDS - early);
    return (oma_raw)vextq_u8(bytes, bytes, early);
}

OMA_INLINE oma_bytes oma_look_up(oma_bytes table, oma_bytes indices) {
    return vqtbl1q_u8(table, indices);
}

OMA_INLINE oma_bytes oma_smaller(oma_bytes a, oma_bytes b) { return vminq_u8(a, b); }
OMA_INLINE oma_words oma_and_not(oma_words a, oma_words b) { return a & ~b; }
OMA_INLINE oma_words oma_blend(oma_words all_ones, oma_words yes, oma_words no) {
    return vbslq_u16(all_ones, yes, no);
}
OMA_INLINE oma_bytes oma_in_order(oma_bytes bytes) { return bytes; }
OMA_INLINE oma_words oma_half_in_order(oma_words words) { return words; }

#define OMA_HAS_REVERSE
OMA_INLINE oma_bytes oma_reverse(oma_bytes bytes) { return vrbitq_u8(bytes); }

#include "narrow.h"
