/* The class of one hand, as a built-in function of Python. Included by classify.c.
 *
 * A call through cffi would take several times as long as the work. The few parts of Python's
 * stable ABI that this needs are handed in, so it compiles where Python's headers are missing. */

enum { INTEGER_BYTES = 32 };

/* As kernels.py lists them. */
static struct {
    void *list_type, *tuple_type;
    ptrdiff_t (*list_size)(void *), (*tuple_size)(void *);
    void *(*list_item)(void *, ptrdiff_t), *(*tuple_item)(void *, ptrdiff_t);
    long (*as_number)(void *);
    void *(*as_object)(long);
    void (*clear_error)(void);
    size_t type_offset; /* where in an object its type is */
    size_t zero;        /* where the integers 0..51 lie, INTEGER_BYTES apart; or else 0 */
} python;

VEC_INLINE uint16_t class_of_hand(const uint8_t *cards, uint64_t hand, int size) {
#if PET_BOARD_IS_APART
    uint16_t found;
    classify_hands(cards, 1, size, &found);
    return (void)hand, found;
#else
    return (void)cards, vec_class(vec_tally(vec_all_suits(hand), size), size)[0];
#endif
}

/* Returns -1 for anything but a list or tuple that is a hand. */
static void *classify_one(void *self, void *given) {
    (void)self;
    const void *type = *(void **)((char *)given + python.type_offset);
    const int is_list = type == python.list_type;
    if (!is_list && type != python.tuple_type)
        return python.as_object(-1);
    const ptrdiff_t size = (is_list ? python.list_size : python.tuple_size)(given);
    if (size < PET_FEWEST_CARDS || size > PET_CARDS)
        return python.as_object(-1);

    const uint64_t suit = 0x1FFF >> PET_LOWEST_FACE << PET_LOWEST_FACE;
    uint64_t left = suit | suit << 13 | suit << 26 | suit << 39, hand = 0;
    uint8_t cards[SPARE_BYTES] = {0};
    for (int place = 0; place < size; place++) {
        void *item = (is_list ? python.list_item : python.tuple_item)(given, place);
        size_t card = ((size_t)item - python.zero) / INTEGER_BYTES;
        if (__builtin_expect(card > cAS, 0))
            card = python.as_number(item);
        if (card > cAS || !(left >> card & 1)) {
            python.clear_error(); /* as_number raises one for what is no integer */
            return python.as_object(-1);
        }
        left ^= 1ull << card;
        hand += vec_cards[cards[place] = card];
    }
    if (PET_FEWEST_CARDS <= PET_CARDS - 2 && size == PET_CARDS - 2)
        return python.as_object(class_of_hand(cards, hand, PET_CARDS - 2));
    if (PET_FEWEST_CARDS <= PET_CARDS - 1 && size == PET_CARDS - 1)
        return python.as_object(class_of_hand(cards, hand, PET_CARDS - 1));
    return python.as_object(class_of_hand(cards, hand, PET_CARDS));
}

/* Returns the address of classify_one's PyMethodDef. */
EXPORT size_t classify_one_method(const size_t *parts_of_python) {
    enum { METH_O = 8 };
    static const struct {
        const char *name;
        void *(*function)(void *, void *);
        int flags;
        const char *doc;
    } method = {"classify_one", classify_one, METH_O, NULL};
    memcpy(&python, parts_of_python, sizeof python);
    return (size_t)&method;
}
